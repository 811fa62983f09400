'use strict';

const { withCode } = require('internal/errors');
const { Event, EventTarget, kMaxListeners, kListenersChanged, kState } = require('internal/event_target');

const kAborted = Symbol('kAborted');
const kReason = Symbol('kReason');
const kHandler = Symbol('kHandlers');
const kSourceSignals = Symbol('kSourceSignals');
const kDependantSignals = Symbol('kDependantSignals');
const kIndirect = Symbol('kIndirect');
const inspectAs = Symbol.for('nodejs.util.inspect.custom');
const permit = Symbol('permit');

// A timer or another signal holds a signal weakly, so one that has listeners is kept here until it fires.
const gcPersistentSignals = new Set();
const whenCollected = new FinalizationRegistry((cleanUp) => cleanUp());

const exception = (message, name) => new (require('internal/dom_exception').DOMException)(message, name);
const defaultReason = () => exception('This operation was aborted', 'AbortError');

function abort(signal, reason) {
  if (signal[kAborted]) return;
  const dependants = Array.from(signal[kDependantSignals] ?? [], (weak) => weak.deref());
  const signals = [signal, ...dependants.filter((dependant) => dependant?.[kAborted] === false)];
  for (const each of signals) {
    each[kAborted] = true;
    each[kReason] = reason;
    gcPersistentSignals.delete(each);
  }
  for (const each of signals) {
    const event = new Event('abort');
    event[kState].isTrusted = true;
    each.dispatchEvent(event);
  }
}

// These two are apart from their callers so that their closures share no scope with the signal.
function abortAfter(weak, delay) {
  const timer = require('timers').setTimeout(() => {
    const signal = weak.deref();
    if (signal) abort(signal, exception('The operation was aborted due to timeout', 'TimeoutError'));
  }, delay).unref();
  return () => timer.close();
}

function follow(weak, sources) {
  for (const source of sources) (source.deref()[kDependantSignals] ??= new Set()).add(weak);
  return () => sources.forEach((source) => source.deref()?.[kDependantSignals].delete(weak));
}

class AbortSignal extends EventTarget {
  constructor(key = undefined, indirect = false) {
    if (key !== permit) throw withCode(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
    super();
    this[kMaxListeners] = 0;
    this[kAborted] = false;
    this[kReason] = undefined;
    this[kIndirect] = indirect;
  }

  get aborted() { return this[kAborted]; }

  get reason() { return this[kReason]; }

  get onabort() { return this[kHandler]?.handler ?? null; }

  set onabort(handler) {
    if (this[kHandler] === undefined) {
      this.addEventListener('abort', this[kHandler] = { handler, handleEvent(event) { return this.handler?.call(event.target, event); } });
    }
    this[kHandler].handler = typeof handler === 'function' ? handler : null;
  }

  throwIfAborted() {
    if (this[kAborted]) throw this[kReason];
  }

  [kListenersChanged](type, count) {
    if (type !== 'abort' || !this[kIndirect]) return;
    if (count > 0 && !this[kAborted]) gcPersistentSignals.add(this);
    else gcPersistentSignals.delete(this);
  }

  [inspectAs](depth, options) { return require('internal/inspect').showAs(this, ['aborted'], options); }

  static abort(reason = defaultReason()) {
    const signal = new AbortSignal(permit);
    abort(signal, reason);
    return signal;
  }

  static timeout(delay) {
    const signal = new AbortSignal(permit, true);
    whenCollected.register(signal, abortAfter(new WeakRef(signal), delay));
    return signal;
  }

  static any(signals) {
    const all = [...signals];
    const first = all.find((source) => source.aborted);
    if (first) return AbortSignal.abort(first.reason);
    const signal = new AbortSignal(permit, all.length > 0);
    // A source that only a timer knows of must last as long as the signals that follow it.
    signal[kSourceSignals] = all.flatMap((source) => source[kSourceSignals] ?? [source]);
    whenCollected.register(signal, follow(new WeakRef(signal), signal[kSourceSignals].map((source) => new WeakRef(source))));
    return signal;
  }
}

class AbortController {
  #signal;

  get signal() { return this.#signal ??= new AbortSignal(permit); }

  abort(reason = defaultReason()) { abort(this.signal, reason); }

  [inspectAs](depth, options) { return require('internal/inspect').showAs(this, ['signal'], options); }
}

for (const Class of [AbortSignal, AbortController]) {
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
}

module.exports = { AbortController, AbortSignal };
