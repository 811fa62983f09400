'use strict';
// A failure's message shows both values whole, where Node's shows their difference.

const { inspect } = require('internal/inspect');
const { isDeepEqual } = require('internal/equal');

class AssertionError extends Error {
  constructor({ message, actual, expected, operator }) {
    super(message);
    Object.defineProperty(this, 'name', { value: 'AssertionError', writable: true, configurable: true });
    Error.captureStackTrace(this, fail);
    Object.assign(this, { generatedMessage: false, code: 'ERR_ASSERTION', actual, expected, operator });
  }
}

function fail(message, fallback, operator, actual, expected) {
  if (message instanceof Error) throw message;
  const error = new AssertionError({ message: message ?? fallback, actual, expected, operator });
  error.generatedMessage = message === undefined;
  throw error;
}

function assert(value, message) {
  if (!value) fail(message, 'The expression evaluated to a falsy value', '==', value, true);
}

for (const [operator, wanted, sign, holds] of [
  ['equal', 'loosely equal', '!=', (a, b) => a == b || Object.is(a, b)],
  ['strictEqual', 'strictly equal', '!==', Object.is],
  ['deepEqual', 'loosely deep-equal', '!=', (a, b) => isDeepEqual(a, b, false)],
  ['deepStrictEqual', 'strictly deep-equal', '!==', (a, b) => isDeepEqual(a, b, true)],
]) {
  const negated = `not${operator[0].toUpperCase()}${operator.slice(1)}`;
  const show = (value) => inspect(value, { depth: 10 });
  assert[operator] = (actual, expected, message) => {
    if (holds(actual, expected)) return;
    fail(message, `Expected values to be ${wanted}:\n\n${show(actual)} ${sign} ${show(expected)}\n`, operator, actual, expected);
  };
  assert[negated] = (actual, expected, message) => {
    if (holds(actual, expected)) fail(message, `Expected "actual" not to be ${wanted} to: ${show(expected)}`, negated, actual, expected);
  };
}

function matches(error, expected) {
  if (expected instanceof RegExp) return expected.test(String(error));
  if (typeof expected === 'function') {
    if (expected.prototype !== undefined && error instanceof expected) return true;
    return expected !== Error && !(expected.prototype instanceof Error) && expected(error) === true;
  }
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ['name', 'message'] : [])];
  return keys.every((key) => isDeepEqual(error?.[key], expected[key], true) || expected[key] instanceof RegExp && expected[key].test(error?.[key]));
}

// An outcome is an array with what was thrown, or an empty one.
function outcomeOf(body) {
  try {
    body();
    return [];
  } catch (error) {
    return [error];
  }
}

const laterOutcomeOf = (body) => (typeof body === 'function' ? body() : body).then(() => [], (error) => [error]);

function expectFailure(outcome, noun, operator, expected, message) {
  if (typeof expected === 'string') [expected, message] = [undefined, expected];
  if (outcome.length === 0) fail(message, `Missing expected ${noun}.`, operator, undefined, expected);
  if (expected !== undefined && !matches(outcome[0], expected)) {
    fail(message, `The ${noun} ${inspect(String(outcome[0]))} does not match ${inspect(expected)}`, operator, outcome[0], expected);
  }
}

function expectSuccess(outcome, noun, operator) {
  if (outcome.length > 0) fail(undefined, `Got unwanted ${noun}.\nActual message: "${outcome[0]?.message}"`, operator, outcome[0]);
}

function expectMatch(wanted, operator, text, pattern, message) {
  if (typeof text === 'string' && pattern.test(text) === wanted) return;
  const verb = wanted ? 'did not match' : 'was expected to not match';
  fail(message, `The input ${verb} the regular expression ${pattern}. Input:\n\n${inspect(text)}\n`, operator, text, pattern);
}

module.exports = Object.assign(assert, {
  AssertionError,
  ok: assert,
  fail: (message) => fail(message, 'Failed', 'fail'),
  match: (...args) => expectMatch(true, 'match', ...args),
  doesNotMatch: (...args) => expectMatch(false, 'doesNotMatch', ...args),
  throws: (body, ...args) => expectFailure(outcomeOf(body), 'exception', 'throws', ...args),
  rejects: async (body, ...args) => expectFailure(await laterOutcomeOf(body), 'rejection', 'rejects', ...args),
  doesNotThrow: (body) => expectSuccess(outcomeOf(body), 'exception', 'doesNotThrow'),
  doesNotReject: async (body) => expectSuccess(await laterOutcomeOf(body), 'rejection', 'doesNotReject'),

  ifError(value) {
    if (value != null) fail(undefined, `ifError got unwanted exception: ${value.message ?? inspect(value)}`, 'ifError', value, null);
  },
});

assert.strict = Object.assign((value, message) => assert(value, message), assert, {
  equal: assert.strictEqual,
  notEqual: assert.notStrictEqual,
  deepEqual: assert.deepStrictEqual,
  notDeepEqual: assert.notDeepStrictEqual,
});
assert.strict.strict = assert.strict;
