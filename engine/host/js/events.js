'use strict';
// As in Node, `_events` has a function for an event with one listener, and an array for one with more.

const { checkType, withCode, wrongType, outOfRange } = require('internal/errors');

const kCapture = Symbol('kCapture');
const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');

// It is a plain function because old code calls it on an object that already exists.
function EventEmitter(options) {
  EventEmitter.init.call(this, options);
}

EventEmitter.init = function init(options) {
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) {
    this._events = Object.create(null);
    this._eventsCount = 0;
  }
  this._maxListeners = this._maxListeners || undefined;
  this[kCapture] = Boolean(options?.captureRejections || EventEmitter.captureRejections);
};

function checkLimit(limit) {
  if (typeof limit !== 'number') throw wrongType('setMaxListeners', 'of type number', limit);
  if (!(limit >= 0)) throw outOfRange('setMaxListeners', '>= 0', limit);
  return limit;
}

function warnOfLeak(kind, target, type, count, limit) {
  const shown = require('internal/inspect').inspect(target, { depth: -1 });
  const advice = `Use ${kind === 'EventEmitter' ? 'emitter' : 'events'}.setMaxListeners() to increase limit`;
  const warning = new Error(
    `Possible ${kind} memory leak detected. ${count} ${String(type)} listeners added to ${shown}. MaxListeners is ${limit}. ${advice}`);
  const owner = kind === 'EventEmitter' ? { emitter: target } : { target };
  require('process').emitWarning(Object.assign(warning, { name: 'MaxListenersExceededWarning' }, owner, { type, count }));
}

function add(emitter, type, listener, first) {
  checkType(listener, 'listener', 'function');
  if (emitter._events === undefined) {
    emitter._events = Object.create(null);
    emitter._eventsCount = 0;
  } else if (emitter._events.newListener !== undefined) {
    emitter.emit('newListener', type, listener.listener ?? listener);
  }
  const events = emitter._events;
  let listeners = events[type];
  if (listeners === undefined) {
    events[type] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  if (typeof listeners === 'function') listeners = events[type] = first ? [listener, listeners] : [listeners, listener];
  else if (first) listeners.unshift(listener);
  else listeners.push(listener);
  const limit = emitter._maxListeners ?? EventEmitter.defaultMaxListeners;
  if (limit > 0 && listeners.length > limit && !listeners.warned) {
    listeners.warned = true;
    warnOfLeak('EventEmitter', emitter, type, listeners.length, limit);
  }
  return emitter;
}

function onceWrapper(...args) {
  if (this.fired) return undefined;
  this.fired = true;
  this.target.removeListener(this.type, this.wrapFn);
  return this.listener.apply(this.target, args);
}

function wrapOnce(target, type, listener) {
  checkType(listener, 'listener', 'function');
  const state = { fired: false, wrapFn: undefined, target, type, listener };
  state.wrapFn = onceWrapper.bind(state);
  state.wrapFn.listener = listener;
  return state.wrapFn;
}

function listOf(emitter, type) {
  const listeners = emitter._events?.[type];
  if (listeners === undefined) return [];
  return typeof listeners === 'function' ? [listeners] : listeners.slice();
}

function unhandledError(value) {
  if (value instanceof Error) return value;
  const error = withCode(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${require('internal/inspect').inspect(value)})`);
  error.context = value;
  return error;
}

function captureRejection(emitter, result, type, args) {
  if (typeof result?.then !== 'function') return;
  result.then(undefined, (error) => binding.nextTick(() => {
    if (typeof emitter[captureRejectionSymbol] === 'function') {
      emitter[captureRejectionSymbol](error, type, ...args);
      return;
    }
    // An error listener that rejects in turn must not start a loop.
    emitter[kCapture] = false;
    try {
      emitter.emit('error', error);
    } finally {
      emitter[kCapture] = true;
    }
  }));
}

Object.assign(EventEmitter.prototype, {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,

  setMaxListeners(limit) {
    this._maxListeners = checkLimit(limit);
    return this;
  },

  getMaxListeners() { return this._maxListeners ?? EventEmitter.defaultMaxListeners; },

  emit(type, ...args) {
    if (type === 'error' && this._events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
    const listeners = this._events?.[type];
    if (listeners === undefined) {
      if (type === 'error') throw unhandledError(args[0]);
      return false;
    }
    const copy = typeof listeners === 'function' ? [listeners] : listeners.slice();
    for (let i = 0; i < copy.length; i++) {
      const result = copy[i].apply(this, args);
      if (result !== undefined && this[kCapture]) captureRejection(this, result, type, args);
    }
    return true;
  },

  addListener(type, listener) { return add(this, type, listener, false); },

  prependListener(type, listener) { return add(this, type, listener, true); },

  once(type, listener) {
    this.on(type, wrapOnce(this, type, listener));
    return this;
  },

  prependOnceListener(type, listener) {
    this.prependListener(type, wrapOnce(this, type, listener));
    return this;
  },

  removeListener(type, listener) {
    checkType(listener, 'listener', 'function');
    const events = this._events;
    const listeners = events?.[type];
    if (listeners === undefined) return this;
    if (typeof listeners === 'function') {
      if (listeners !== listener && listeners.listener !== listener) return this;
      if (--this._eventsCount === 0) this._events = Object.create(null);
      else delete events[type];
    } else {
      let i = listeners.length - 1;
      while (i >= 0 && listeners[i] !== listener && listeners[i].listener !== listener) i--;
      if (i < 0) return this;
      listeners.splice(i, 1);
      if (listeners.length === 1) events[type] = listeners[0];
    }
    if (this._events.removeListener !== undefined) this.emit('removeListener', type, listener.listener ?? listener);
    return this;
  },

  removeAllListeners(...only) {
    const types = only.length > 0 ? [only[0]] : [...this.eventNames().filter((type) => type !== 'removeListener'), 'removeListener'];
    for (const type of types) {
      for (const listener of listOf(this, type).reverse()) this.removeListener(type, listener);
    }
    return this;
  },

  listeners(type) { return listOf(this, type).map((listener) => listener.listener ?? listener); },

  rawListeners(type) { return listOf(this, type); },

  listenerCount(type, wanted) {
    if (wanted != null) return listOf(this, type).filter((listener) => listener === wanted || listener.listener === wanted).length;
    const listeners = this._events?.[type];
    return typeof listeners === 'function' ? 1 : listeners?.length ?? 0;
  },

  eventNames() { return this._eventsCount > 0 ? Reflect.ownKeys(this._events) : []; },
});
EventEmitter.prototype.on = EventEmitter.prototype.addListener;
EventEmitter.prototype.off = EventEmitter.prototype.removeListener;

// These serve emitters and event targets alike.
const isEmitter = (source) => typeof source.getMaxListeners === 'function';
const targets = () => require('internal/event_target');

// There is no async context for it to keep, so it is an emitter like any other.
class EventEmitterAsyncResource extends EventEmitter {
  get asyncId() { return 0; }

  get triggerAsyncId() { return 0; }

  emitDestroy() {}
}

module.exports = Object.assign(EventEmitter, {
  EventEmitter,
  EventEmitterAsyncResource,
  errorMonitor,
  captureRejectionSymbol,
  captureRejections: false,
  defaultMaxListeners: 10,
  usingDomains: false,

  once: (source, type, options) => require('internal/event_promises').once(source, type, options),
  on: (source, type, options) => require('internal/event_promises').on(source, type, options),
  addAbortListener: (signal, listener) => require('internal/event_promises').addAbortListener(signal, listener),
  listenerCount: (source, type) => EventEmitter.getEventListeners(source, type).length,
  getEventListeners: (source, type) => (isEmitter(source) ? source.listeners(type) : targets().listenersOf(source, type)),
  getMaxListeners: (source) => (isEmitter(source) ? source.getMaxListeners() : source[targets().kMaxListeners]),

  setMaxListeners(limit = EventEmitter.defaultMaxListeners, ...sources) {
    checkLimit(limit);
    if (sources.length === 0) EventEmitter.defaultMaxListeners = limit;
    for (const source of sources) {
      if (isEmitter(source)) source.setMaxListeners(limit);
      else source[targets().kMaxListeners] = limit;
    }
  },
});
Object.defineProperty(EventEmitter, '_warnOfLeak', { value: warnOfLeak });
