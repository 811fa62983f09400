'use strict';
// events.once, events.on and events.addAbortListener

const { AbortError } = require('internal/errors');

// The listeners that one wait has added, to emitters or event targets.
class Subscriptions {
  #undo = [];

  add(source, type, listener) {
    const [add, remove] = typeof source.on === 'function' ? ['on', 'removeListener'] : ['addEventListener', 'removeEventListener'];
    source[add](type, listener);
    this.#undo.push(() => source[remove](type, listener));
  }

  addFailures(source, type, signal, fail) {
    if (type !== 'error' && typeof source.on === 'function') this.add(source, 'error', fail);
    if (signal) this.add(signal, 'abort', () => fail(new AbortError(signal)));
  }

  end() {
    for (const undo of this.#undo.splice(0)) undo();
  }
}

exports.once = async function once(source, type, { signal } = {}) {
  if (signal?.aborted) throw new AbortError(signal);
  return new Promise((resolve, reject) => {
    const subscriptions = new Subscriptions();
    subscriptions.add(source, type, (...args) => {
      subscriptions.end();
      resolve(args);
    });
    subscriptions.addFailures(source, type, signal, (error) => {
      subscriptions.end();
      reject(error);
    });
  });
};

exports.on = function on(source, type, { signal, close = [] } = {}) {
  if (signal?.aborted) throw new AbortError(signal);
  const unconsumedEvents = [];
  const unconsumedPromises = [];
  const subscriptions = new Subscriptions();
  const done = { value: undefined, done: true };
  let failure = null;
  let finished = false;

  function finish() {
    subscriptions.end();
    finished = true;
    for (const { resolve } of unconsumedPromises.splice(0)) resolve(done);
    return Promise.resolve(done);
  }

  function fail(error) {
    if (unconsumedPromises.length > 0) unconsumedPromises.shift().reject(error);
    else failure = error;
    finish();
  }

  subscriptions.add(source, type, (...value) => {
    if (unconsumedPromises.length > 0) unconsumedPromises.shift().resolve({ value, done: false });
    else unconsumedEvents.push(value);
  });
  subscriptions.addFailures(source, type, signal, fail);
  for (const ending of close) subscriptions.add(source, ending, finish);

  return {
    next() {
      if (unconsumedEvents.length > 0) return Promise.resolve({ value: unconsumedEvents.shift(), done: false });
      if (failure !== null) {
        const rejection = Promise.reject(failure);
        failure = null;
        return rejection;
      }
      return finished ? finish() : new Promise((resolve, reject) => { unconsumedPromises.push({ resolve, reject }); });
    },
    return: finish,
    throw: fail,
    [Symbol.asyncIterator]() { return this; },
  };
};

exports.addAbortListener = function addAbortListener(signal, listener) {
  if (signal.aborted) queueMicrotask(listener);
  else signal.addEventListener('abort', listener, { once: true });
  return { [Symbol.dispose ?? Symbol.for('nodejs.dispose')]: () => signal.removeEventListener('abort', listener) };
};
