'use strict';
// Random values, which programs use for ids. It is also the global `crypto`.

const { bytesOf } = require('internal/encoding');

function randomFillSync(target, offset = 0, size = undefined) {
  binding.randomFill(bytesOf(target).subarray(offset, size === undefined ? size : offset + size));
  return target;
}

function randomBytes(size, callback) {
  const bytes = randomFillSync(require('buffer').Buffer.alloc(size));
  if (callback === undefined) return bytes;
  require('timers').setImmediate(callback, null, bytes);
  return undefined;
}

function randomUUID() {
  const bytes = binding.randomFill(new Uint8Array(16));
  bytes[6] = bytes[6] & 0x0f | 0x40;
  bytes[8] = bytes[8] & 0x3f | 0x80;
  return binding.decode(bytes, 'hex').replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

module.exports = { randomFillSync, randomBytes, randomUUID, getRandomValues: (array) => randomFillSync(array) };
module.exports.webcrypto = module.exports;
require('internal/missing').lack(module.exports, 'crypto',
  'createHash hash createHmac createCipheriv createDecipheriv createSign createVerify pbkdf2 pbkdf2Sync scrypt scryptSync randomInt');
