'use strict';
// Errors with the codes that Node gives them.

function withCode(Class, code, message) {
  const error = new Class(message);
  error.code = code;
  return error;
}

function describe(value) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') return `an instance of ${value.constructor?.name ?? 'Object'}`;
  return `type ${typeof value} (${require('internal/inspect').inspect(value)})`;
}

function wrongType(name, wanted, value) {
  return withCode(TypeError, 'ERR_INVALID_ARG_TYPE', `The "${name}" argument must be ${wanted}. Received ${describe(value)}`);
}

function outOfRange(name, wanted, value) {
  return withCode(RangeError, 'ERR_OUT_OF_RANGE', `The value of "${name}" is out of range. It must be ${wanted}. Received ${value}`);
}

function checkType(value, name, type) {
  if (typeof value !== type) throw wrongType(name, `of type ${type}`, value);
}

class AbortError extends Error {
  constructor(signal) {
    super('The operation was aborted', { cause: signal.reason });
    this.code = 'ABORT_ERR';
    this.name = 'AbortError';
  }
}

module.exports = { withCode, wrongType, outOfRange, checkType, AbortError };
