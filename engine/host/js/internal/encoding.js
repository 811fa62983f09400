'use strict';
// TextEncoder and TextDecoder

const { withCode, wrongType } = require('internal/errors');

function bytesOf(input) {
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (binding.brand(input) === 'ArrayBuffer') return new Uint8Array(input);
  throw wrongType('input', 'an instance of ArrayBuffer or ArrayBufferView', input);
}

// Returns how many bytes at the end are only the start of a character.
function unfinished(bytes, encoding) {
  const { length } = bytes;
  if (encoding === 'utf16le') return length % 2 + (bytes[length - length % 2 - 1] >> 2 === 0x36 ? 2 : 0);
  if (encoding.startsWith('base64')) return length % 3;
  for (let have = 1; encoding === 'utf8' && have <= Math.min(3, length); have++) {
    const byte = bytes[length - have];
    if (byte >> 6 !== 2) return byte >= 0xc2 && byte <= 0xf4 && Math.clz32(~byte << 24) > have ? have : 0;
  }
  return 0;
}

// Decodes text that comes in chunks, which may end in the middle of a character.
class ChunkDecoder {
  #rest = new Uint8Array();

  decode(chunk, encoding, more, fatal) {
    let bytes = bytesOf(chunk);
    if (this.#rest.length > 0) {
      const joined = new Uint8Array(this.#rest.length + bytes.length);
      joined.set(this.#rest);
      joined.set(bytes, this.#rest.length);
      bytes = joined;
    }
    const end = bytes.length - (more ? unfinished(bytes, encoding) : 0);
    this.#rest = bytes.slice(end);
    return binding.decode(bytes.subarray(0, end), encoding, fatal);
  }
}

class TextEncoder {
  get encoding() { return 'utf-8'; }

  encode(text = '') { return new Uint8Array(binding.encode(text, 'utf8')); }

  encodeInto(text, destination) {
    // No more units can fit than there are bytes. The one after them keeps a pair whole.
    let bytes = this.encode(text.slice(0, destination.length + 1));
    let read = text.length;
    if (bytes.length > destination.length) {
      bytes = bytes.subarray(0, destination.length);
      bytes = bytes.subarray(0, bytes.length - unfinished(bytes, 'utf8'));
      read = binding.decode(bytes, 'utf8').length;
    }
    destination.set(bytes);
    return { read, written: bytes.length };
  }
}

const LABELS = {
  __proto__: null,
  'utf-8': 'utf-8', utf8: 'utf-8', 'unicode-1-1-utf-8': 'utf-8', 'utf-16le': 'utf-16le', 'utf-16': 'utf-16le',
  'windows-1252': 'windows-1252', latin1: 'windows-1252', 'iso-8859-1': 'windows-1252', ascii: 'windows-1252', 'us-ascii': 'windows-1252',
};

class TextDecoder {
  #encoding;
  #fatal;
  #ignoreBOM;
  #started = false;
  #decoder = new ChunkDecoder();

  constructor(label = 'utf-8', options = undefined) {
    this.#encoding = LABELS[`${label}`.trim().toLowerCase()];
    if (!this.#encoding) throw withCode(RangeError, 'ERR_ENCODING_NOT_SUPPORTED', `The "${label}" encoding is not supported`);
    this.#fatal = Boolean(options?.fatal);
    this.#ignoreBOM = Boolean(options?.ignoreBOM);
  }

  get encoding() { return this.#encoding; }

  get fatal() { return this.#fatal; }

  get ignoreBOM() { return this.#ignoreBOM; }

  decode(input = new Uint8Array(), options = undefined) {
    const more = Boolean(options?.stream);
    const text = this.#decoder.decode(input, this.#encoding.replace('-', ''), more, this.#fatal);
    if (text === undefined) {
      throw withCode(TypeError, 'ERR_ENCODING_INVALID_ENCODED_DATA', `The encoded data was not valid for encoding ${this.#encoding}`);
    }
    const skip = !this.#started && !this.#ignoreBOM && text.startsWith('\ufeff');
    this.#started = more && (this.#started || text !== '');
    return skip ? text.slice(1) : text;
  }
}

module.exports = { TextEncoder, TextDecoder, ChunkDecoder, bytesOf };
