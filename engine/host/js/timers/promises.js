'use strict';

const { AbortError } = require('internal/errors');
const { Timeout, Immediate, clearTimer, clearImmediate } = require('internal/timers');

// Returns a promise of the timer that `start` makes, which a signal may cancel.
function wait(start, cancel, { signal, ref = true } = {}) {
  if (signal?.aborted) return Promise.reject(new AbortError(signal));
  let onAbort;
  const promise = new Promise((resolve, reject) => {
    const timer = start(resolve);
    if (!ref) timer.unref();
    signal?.addEventListener('abort', onAbort = () => {
      cancel(timer);
      reject(new AbortError(signal));
    });
  });
  return signal === undefined ? promise : promise.finally(() => signal.removeEventListener('abort', onAbort));
}

function setTimeout(delay, value, options) {
  return wait((resolve) => new Timeout(resolve, delay, [value], false), clearTimer, options);
}

function setImmediate(value, options) {
  return wait((resolve) => new Immediate(resolve, [value]), clearImmediate, options);
}

async function* setInterval(delay, value, { signal, ref = true } = {}) {
  let due = 0;
  let resume;
  const wake = () => resume?.();
  const timer = new Timeout(() => wake(due++), delay, [], true);
  if (!ref) timer.unref();
  signal?.addEventListener('abort', wake);
  try {
    while (!signal?.aborted) {
      if (due === 0) await new Promise((resolve) => { resume = resolve; });
      for (; due > 0; due--) yield value;
    }
    throw new AbortError(signal);
  } finally {
    clearTimer(timer);
    signal?.removeEventListener('abort', wake);
  }
}

const scheduler = { wait: (delay, options) => setTimeout(delay, undefined, options), yield: () => setImmediate() };

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
