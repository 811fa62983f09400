'use strict';

const ERRORS = { __proto__: null, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };

function refuse(text) {
  throw new (require('internal/dom_exception').DOMException)(`${text} could not be cloned.`, 'DataCloneError');
}

const define = (object, key, value, enumerable) => Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });

// Returns the copy of an object without what it holds, which may lead back to it.
function shellOf(value, brand, copies) {
  if (ArrayBuffer.isView(value)) {
    const View = globalThis[value[Symbol.toStringTag]];
    return new View(clone(value.buffer, copies), value.byteOffset, value.length ?? value.byteLength);
  }
  switch (brand) {
    case '': case 'Arguments': return {};
    case 'Array': return new Array(value.length);
    case 'Map': return new Map();
    case 'Set': return new Set();
    case 'Date': return new Date(value);
    case 'RegExp': return new RegExp(value.source, value.flags);
    case 'ArrayBuffer': return value.slice(0);
    case 'Boolean': case 'Number': case 'String': case 'BigInt': return Object(value.valueOf());
    case 'Error': return define(new (ERRORS[value.name] ?? Error)(value.message), 'stack', value.stack, false);
    default: return refuse(`#<${brand === 'Proxy' ? 'Object' : brand}>`);
  }
}

function clone(value, copies) {
  if (typeof value === 'symbol' || typeof value === 'function') refuse(String(value));
  if (typeof value !== 'object' || value === null) return value;
  if (copies.has(value)) return copies.get(value);
  const brand = binding.brand(value);
  const copy = shellOf(value, brand, copies);
  copies.set(value, copy);
  if (brand === 'Map') {
    for (const [key, item] of [...value]) copy.set(clone(key, copies), clone(item, copies));
  } else if (brand === 'Set') {
    for (const item of [...value]) copy.add(clone(item, copies));
  } else if (brand === 'Error') {
    if (Object.hasOwn(value, 'cause')) define(copy, 'cause', clone(value.cause, copies), false);
  } else if (brand === 'Array' || Object.getPrototypeOf(copy) === Object.prototype) {
    for (const key of Object.keys(value)) {
      if (key === '__proto__') define(copy, key, clone(value[key], copies), true);
      else copy[key] = clone(value[key], copies);
    }
  }
  return copy;
}

exports.structuredClone = function structuredClone(value, options = undefined) {
  const copy = clone(value, new Map());
  for (const buffer of options?.transfer ?? []) buffer.transfer(0);
  return copy;
};
