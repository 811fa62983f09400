'use strict';
// As in Node, small buffers are cut from a shared pool, and one that is kept keeps the whole of it.

const { withCode, wrongType, outOfRange } = require('internal/errors');

const ENCODINGS = {
  __proto__: null,
  utf8: 'utf8', 'utf-8': 'utf8', latin1: 'latin1', binary: 'latin1', ascii: 'ascii', hex: 'hex', base64: 'base64',
  base64url: 'base64url', utf16le: 'utf16le', 'utf-16le': 'utf16le', ucs2: 'utf16le', 'ucs-2': 'utf16le',
};

function encodingOf(name) {
  const encoding = ENCODINGS[`${name || 'utf8'}`.toLowerCase()];
  if (encoding === undefined) throw withCode(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${name}`);
  return encoding;
}

const encode = (text, encoding) => new Uint8Array(binding.encode(text, encodingOf(encoding)));

function Buffer(value, encodingOrOffset, length) {
  return typeof value === 'number' ? Buffer.alloc(value) : Buffer.from(value, encodingOrOffset, length);
}
Object.setPrototypeOf(Buffer, Uint8Array);
Object.setPrototypeOf(Buffer.prototype, Uint8Array.prototype);

const make = (...args) => Reflect.construct(Uint8Array, args, Buffer);

let allocBuffer;
let poolOffset = 0;

function checkSize(size) {
  if (typeof size !== 'number') throw wrongType('size', 'of type number', size);
  if (!(size >= 0)) throw outOfRange('size', `>= 0 && <= ${Number.MAX_SAFE_INTEGER}`, size);
  return Math.floor(size);
}

function allocUnsafe(size) {
  size = checkSize(size);
  if (size === 0 || size >= Buffer.poolSize >>> 1) return make(size);
  if (allocBuffer === undefined || poolOffset + size > allocBuffer.byteLength) {
    allocBuffer = new ArrayBuffer(Buffer.poolSize);
    poolOffset = 0;
  }
  const buffer = make(allocBuffer, poolOffset, size);
  poolOffset += (size + 7) & ~7;
  return buffer;
}

function copyOf(bytes) {
  const buffer = allocUnsafe(bytes.length);
  buffer.set(bytes);
  return buffer;
}

const latin1 = (bytes) => binding.decode(bytes, 'latin1');

function compare(a, b) {
  const [left, right] = [latin1(a), latin1(b)];
  return left < right ? -1 : Number(left > right);
}

function search(buffer, method, value, offset, encoding) {
  if (typeof offset === 'string') [offset, encoding] = [undefined, offset];
  if (typeof value === 'number') return Uint8Array.prototype[method].call(buffer, value & 255, ...(offset === undefined ? [] : [offset]));
  const needle = latin1(typeof value === 'string' ? encode(value, encoding) : value);
  return latin1(buffer)[method](needle, offset < 0 ? offset + buffer.length : offset);
}

Object.assign(Buffer, {
  poolSize: 8192,
  allocUnsafe,
  compare,
  allocUnsafeSlow: (size) => make(checkSize(size)),
  alloc: (size, fill, encoding) => (fill ? make(checkSize(size)).fill(fill, 0, size, encoding) : make(checkSize(size))),
  isBuffer: (value) => value instanceof Buffer,
  isEncoding: (name) => typeof name === 'string' && name.toLowerCase() in ENCODINGS,
  byteLength: (value, encoding) => (typeof value === 'string' ? encode(value, encoding) : value).byteLength,

  from(value, encodingOrOffset, length) {
    if (typeof value === 'string' || value instanceof String) return copyOf(encode(value, encodingOrOffset));
    if (binding.brand(value) === 'ArrayBuffer') return make(value, encodingOrOffset, length);
    if (typeof value === 'object' && typeof value?.length === 'number') return copyOf(value);
    if (value?.type === 'Buffer' && Array.isArray(value.data)) return copyOf(value.data);
    throw wrongType('value', 'of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object', value);
  },

  concat(list, length = list.reduce((sum, bytes) => sum + bytes.length, 0)) {
    const whole = allocUnsafe(length);
    list.reduce((offset, bytes) => offset + Buffer.prototype.copy.call(bytes, whole, offset), 0);
    return whole;
  },
});

const viewOf = (bytes, start = 0, end = bytes.length) => {
  start = Math.min(Math.max(start, 0), bytes.length);
  return new Uint8Array(bytes.buffer, bytes.byteOffset + start, Math.max(Math.min(end, bytes.length) - start, 0));
};

Object.assign(Buffer.prototype, {
  toString(encoding, start, end) { return binding.decode(viewOf(this, start, end), encodingOf(encoding)); },
  toJSON() { return { type: 'Buffer', data: [...this] }; },
  slice(start, end) { return this.subarray(start, end); },
  equals(other) { return compare(this, other) === 0; },
  compare(other, otherStart, otherEnd, start, end) { return compare(viewOf(this, start, end), viewOf(other, otherStart, otherEnd)); },
  indexOf(value, offset, encoding) { return search(this, 'indexOf', value, offset, encoding); },
  lastIndexOf(value, offset, encoding) { return search(this, 'lastIndexOf', value, offset, encoding); },
  includes(value, offset, encoding) { return this.indexOf(value, offset, encoding) >= 0; },

  copy(target, offset = 0, start = 0, end = this.length) {
    const bytes = viewOf(this, start, Math.min(end, start + target.length - offset));
    if (bytes.length > 0) target.set(bytes, offset);
    return bytes.length;
  },

  write(text, ...rest) {
    const encoding = encodingOf(typeof rest.at(-1) === 'string' ? rest.pop() : undefined);
    const [offset = 0, length = this.length] = rest;
    const room = viewOf(this, offset, offset + length);
    if (encoding === 'utf8') return new (require('internal/encoding').TextEncoder)().encodeInto(text, room).written;
    return Buffer.prototype.copy.call(encode(text, encoding), room);
  },

  fill(value, ...rest) {
    const encoding = typeof rest.at(-1) === 'string' ? rest.pop() : undefined;
    const room = viewOf(this, rest[0], rest[1]);
    const pattern = typeof value === 'string' ? encode(value, encoding) : value;
    if (!(pattern?.length > 1)) {
      room.fill(pattern?.length === undefined ? pattern : pattern[0]);
      return this;
    }
    let filled = Buffer.prototype.copy.call(pattern, room);
    for (; filled < room.length; filled *= 2) room.copyWithin(filled, 0, filled);
    return this;
  },

  [Symbol.for('nodejs.util.inspect.custom')]() { return `<Buffer ${require('internal/inspect').hexBytes(this, 50)}>`; },
});

function dataView(buffer, offset, size) {
  if (!(offset >= 0 && offset + size <= buffer.length)) throw outOfRange('offset', `>= 0 and <= ${buffer.length - size}`, offset);
  return new DataView(buffer.buffer, buffer.byteOffset + offset, size);
}

for (const type of ['Int8', 'Uint8', 'Int16', 'Uint16', 'Int32', 'Uint32', 'BigInt64', 'BigUint64', 'Float32', 'Float64']) {
  const size = globalThis[`${type}Array`].BYTES_PER_ELEMENT;
  const [get, set] = [DataView.prototype[`get${type}`], DataView.prototype[`set${type}`]];
  const name = { Float32: 'Float', Float64: 'Double' }[type] ?? type;
  for (const order of size === 1 ? [''] : ['LE', 'BE']) {
    const alias = name.replace('Uint', 'UInt') + order;
    Buffer.prototype[`read${alias}`] = Buffer.prototype[`read${name}${order}`] = function read(offset = 0) {
      return get.call(dataView(this, offset, size), 0, order === 'LE');
    };
    Buffer.prototype[`write${alias}`] = Buffer.prototype[`write${name}${order}`] = function write(value, offset = 0) {
      set.call(dataView(this, offset, size), 0, value, order === 'LE');
      return offset + size;
    };
  }
}

// Integers of one to six bytes.
for (const order of ['LE', 'BE']) {
  const position = (i, size) => (order === 'LE' ? i : size - 1 - i);
  function readUnsigned(offset, size) {
    const view = dataView(this, offset, size);
    let value = 0;
    for (let i = size - 1; i >= 0; i--) value = value * 256 + view.getUint8(position(i, size));
    return value;
  }
  function write(value, offset, size) {
    const view = dataView(this, offset, size);
    for (let i = 0; i < size; i++) view.setUint8(position(i, size), Math.floor(value / 256 ** i));
    return offset + size;
  }
  Object.assign(Buffer.prototype, {
    [`readUInt${order}`]: readUnsigned,
    [`readUint${order}`]: readUnsigned,
    [`readInt${order}`](offset, size) { return Number(BigInt.asIntN(8 * size, BigInt(readUnsigned.call(this, offset, size)))); },
    [`writeUInt${order}`]: write,
    [`writeUint${order}`]: write,
    [`writeInt${order}`]: write,
  });
}

const invalidCharacter = (message) => new (require('internal/dom_exception').DOMException)(message, 'InvalidCharacterError');

function btoa(text) {
  if (/[^\0-\xff]/.test(text)) throw invalidCharacter('Invalid character');
  return binding.decode(encode(text, 'latin1'), 'base64');
}

function atob(text) {
  let digits = `${text}`.replace(/[\t\n\f\r ]/g, '');
  if (digits.length % 4 === 0) digits = digits.replace(/==?$/, '');
  if (/[^A-Za-z0-9+/]/.test(digits)) throw invalidCharacter('Invalid character');
  if (digits.length % 4 === 1) throw invalidCharacter('The string to be decoded is not correctly encoded.');
  return latin1(encode(digits, 'base64'));
}

const constants = { MAX_LENGTH: Number.MAX_SAFE_INTEGER, MAX_STRING_LENGTH: 2 ** 29 - 24 };

module.exports = { Buffer, atob, btoa, constants, kMaxLength: constants.MAX_LENGTH };
Object.defineProperty(module.exports, '_encodingOf', { value: encodingOf });
