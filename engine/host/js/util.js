'use strict';

const { checkType } = require('internal/errors');

function promisify(original) {
  checkType(original, 'original', 'function');
  if (original[promisify.custom]) return original[promisify.custom];
  function promisified(...args) {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (error, value) => (error ? reject(error) : resolve(value)));
    });
  }
  return Object.defineProperty(promisified, 'name', { value: original.name });
}
promisify.custom = Symbol.for('nodejs.util.promisify.custom');

function callbackify(original) {
  checkType(original, 'original', 'function');
  return function callbackified(...args) {
    const callback = args.pop().bind(this);
    original.apply(this, args).then(
      (value) => binding.nextTick(() => callback(null, value)),
      (reason) => binding.nextTick(() => callback(reason || new Error('Promise was rejected with falsy value'))));
  };
}

function deprecate(original, message, code) {
  let warned = false;
  function deprecated(...args) {
    if (!warned) require('process').emitWarning(message, 'DeprecationWarning', code);
    warned = true;
    return new.target ? Reflect.construct(original, args, new.target) : original.apply(this, args);
  }
  if (original.prototype) deprecated.prototype = original.prototype;
  return Object.setPrototypeOf(deprecated, original);
}

function inherits(constructor, parent) {
  checkType(parent, 'superCtor', 'function');
  Object.defineProperty(constructor, 'super_', { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(constructor.prototype, parent.prototype);
}

// NODE_DEBUG is never set.
const debuglog = () => Object.assign(() => {}, { enabled: false });

module.exports = {
  promisify, callbackify, deprecate, inherits, debuglog,
  debug: debuglog,
  isArray: Array.isArray,
  format: (...args) => require('internal/format').formatWithOptions(undefined, ...args),
  formatWithOptions: (...args) => require('internal/format').formatWithOptions(...args),
  isDeepStrictEqual: (a, b) => require('internal/equal').isDeepEqual(a, b, true),
  stripVTControlCharacters: (text) => text.replace(/\x1b\[[0-?]*[ -/]*[@-~]/g, ''),
  styleText: (format, text) => text, // output is never a terminal
  inspect: require('internal/inspect').inspect,
  types: require('util/types'),
  toUSVString: (text) => `${text}`.toWellFormed(),
  TextEncoder: require('internal/encoding').TextEncoder,
  TextDecoder: require('internal/encoding').TextDecoder,
};
require('internal/missing').lack(module.exports, 'util', 'parseArgs parseEnv aborted getCallSites getSystemErrorName MIMEType');
