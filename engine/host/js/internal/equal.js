'use strict';
// Deep equality. The strict kind also compares prototypes and symbols, and primitives by Object.is.

const { bytesOf } = require('internal/encoding');

const isObject = (value) => typeof value === 'object' && value !== null;
const tagOf = (value) => Object.prototype.toString.call(value);
const isEnumerable = (object, key) => Object.prototype.propertyIsEnumerable.call(object, key);

class Comparison {
  constructor(strict) {
    this.strict = strict;
    this.open = []; // pairs that are being compared, and count as equal if they are met again
  }

  equal(a, b) {
    if (Object.is(a, b)) return true;
    if (!isObject(a) || !isObject(b)) return !this.strict && !isObject(a) && !isObject(b) && a == b;
    if (tagOf(a) !== tagOf(b) || this.strict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
    if (this.open.some((pair) => pair[0] === a && pair[1] === b)) return true;
    this.open.push([a, b]);
    const equal = this.sameContents(a, b) && this.sameProperties(a, b);
    this.open.pop();
    return equal;
  }

  sameProperties(a, b) {
    const keysOf = (object) => (this.strict ? Reflect.ownKeys(object).filter((key) => isEnumerable(object, key)) : Object.keys(object));
    const keys = keysOf(a);
    return keys.length === keysOf(b).length && keys.every((key) => isEnumerable(b, key) && this.equal(a[key], b[key]));
  }

  sameContents(a, b) {
    if (Array.isArray(a)) return a.length === b.length;
    switch (binding.brand(a)) {
      case 'Date': case 'Boolean': case 'Number': case 'String': case 'Symbol': case 'BigInt':
        return Object.is(a.valueOf(), b.valueOf());
      case 'RegExp': return String(a) === String(b) && a.lastIndex === b.lastIndex;
      case 'Error': return ['name', 'message', 'cause', 'errors'].every((key) => this.equal(a[key], b[key]));
      case 'ArrayBuffer': case 'DataView': return binding.decode(bytesOf(a), 'latin1') === binding.decode(bytesOf(b), 'latin1');
      case 'Set': return this.sameItems([...a].filter((item) => !b.has(item)), [...b].filter((item) => !a.has(item)));
      case 'Map': {
        const unmatched = (from, other) => [...from].filter(([key, value]) => !other.has(key) || !this.equal(value, other.get(key)));
        return this.sameItems(unmatched(a, b), unmatched(b, a));
      }
      case 'WeakMap': case 'WeakSet': case 'Promise': return false;
      default: return !(a instanceof URL) || a.href === b.href;
    }
  }

  sameItems(these, those) {
    return these.length === those.length && these.every((item) => {
      const match = those.findIndex((other) => this.equal(item, other));
      return match >= 0 && those.splice(match, 1);
    });
  }
}

exports.isDeepEqual = (a, b, strict) => new Comparison(strict).equal(a, b);
