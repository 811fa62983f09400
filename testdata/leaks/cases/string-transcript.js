'use strict';
// A shell session keeps all that it has printed.
const session = { user: 'deploy', transcript: '' };
let lineNo = 0;

exports.step = function print() {
  session.transcript += `[${++lineNo}] copied build/chunk-${lineNo}.js to the release folder\n`;
};
