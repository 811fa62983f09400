// Compresses bytes with DEFLATE and inflates them again.
import { deflate, inflate } from 'pako';
import { orders, repeat } from '../work.cjs';

const bytes = Uint8Array.from(JSON.stringify(orders(400)), (character) => character.charCodeAt(0));
repeat(4, (round) => {
  const packed = deflate(bytes, { level: 6 - round % 3 });
  return `${packed.join()}\n${inflate(packed).every((byte, i) => byte === bytes[i])}`;
});
