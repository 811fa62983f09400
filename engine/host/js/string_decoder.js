'use strict';

const { ChunkDecoder } = require('internal/encoding');
const { _encodingOf: encodingOf } = require('buffer');

const kDecoder = Symbol('kNativeDecoder');

function StringDecoder(encoding) {
  this.encoding = encodingOf(encoding);
  this[kDecoder] = new ChunkDecoder();
}

StringDecoder.prototype.write = function write(chunk) {
  return typeof chunk === 'string' ? chunk : this[kDecoder].decode(chunk, this.encoding, true);
};

StringDecoder.prototype.end = function end(chunk = '') {
  return this.write(chunk) + this[kDecoder].decode(new Uint8Array(), this.encoding, false);
};

exports.StringDecoder = StringDecoder;
