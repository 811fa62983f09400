// An ES module records each change in a trail that another module exports.
import { audit } from './lib/audit.mjs';

let userNo = 0;

export function step() {
  audit('rename', { id: ++userNo, name: `user-${userNo}` });
}
