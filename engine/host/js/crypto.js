'use strict';
// Random values and hashes, which programs use for ids and cache keys. It is also the global `crypto`.

const { bytesOf } = require('internal/encoding');
const { Buffer } = require('buffer');
const { lack, lacking } = require('internal/missing');

function randomFillSync(target, offset = 0, size = undefined) {
  binding.randomFill(bytesOf(target).subarray(offset, size === undefined ? size : offset + size));
  return target;
}

function randomBytes(size, callback) {
  const bytes = randomFillSync(Buffer.alloc(size));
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

const copyOf = (data, encoding) => Buffer.from(typeof data === 'string' ? data : bytesOf(data), encoding);

class Hash {
  #algorithm;
  #key;
  #chunks = [];

  constructor(algorithm, key) {
    this.#algorithm = algorithm.toLowerCase().replace('-', '');
    this.#key = key;
    if (binding.digest(this.#algorithm, new Uint8Array()) === undefined) throw lacking(`hash ${algorithm}`);
  }

  update(data, encoding) {
    this.#chunks.push(copyOf(data, encoding));
    return this;
  }

  digest(encoding = 'buffer') {
    const sum = Buffer.from(binding.digest(this.#algorithm, Buffer.concat(this.#chunks.splice(0)), this.#key));
    return encoding === 'buffer' ? sum : sum.toString(encoding);
  }
}

module.exports = {
  randomFillSync, randomBytes, randomUUID,
  getRandomValues: (array) => randomFillSync(array),
  createHash: (algorithm) => new Hash(algorithm),
  createHmac: (algorithm, key) => new Hash(algorithm, copyOf(key)),
  hash: (algorithm, data, encoding = 'hex') => new Hash(algorithm).update(data).digest(encoding),
};
module.exports.webcrypto = module.exports;
lack(module.exports, 'crypto', 'createCipheriv createDecipheriv createSign createVerify pbkdf2 pbkdf2Sync scrypt scryptSync randomInt');
