'use strict';
// As in Node, a target has a Map under kEvents, from each type to a chain of Listener objects.

const EventEmitter = require('events');
const { withCode, wrongType } = require('internal/errors');

const kEvents = Symbol('kEvents');
const kMaxListeners = Symbol('events.maxEventTargetListeners');
const kListenersChanged = Symbol('kListenersChanged');
const kRetainer = Symbol('kWeakHandler');
const kState = Symbol('kState');
const inspectAs = Symbol.for('nodejs.util.inspect.custom');

class Event {
  constructor(type, options = undefined) {
    if (arguments.length === 0) throw withCode(TypeError, 'ERR_MISSING_ARGS', 'The "type" argument must be specified');
    this[kState] = {
      type: `${type}`, bubbles: Boolean(options?.bubbles), cancelable: Boolean(options?.cancelable), composed: Boolean(options?.composed),
      timeStamp: binding.now(), target: null, isTrusted: false, dispatching: false, passive: false, prevented: false,
      cancelBubble: false, stopped: false,
    };
  }

  get currentTarget() { return this[kState].dispatching ? this[kState].target : null; }

  get srcElement() { return this[kState].target; }

  get eventPhase() { return this[kState].dispatching ? Event.AT_TARGET : Event.NONE; }

  get defaultPrevented() { return this[kState].cancelable && this[kState].prevented; }

  get returnValue() { return !this.defaultPrevented; }

  initEvent(type, bubbles = false, cancelable = false) {
    if (!this[kState].dispatching) Object.assign(this[kState], { type: `${type}`, bubbles: Boolean(bubbles), cancelable: Boolean(cancelable) });
  }

  composedPath() { return this[kState].dispatching ? [this[kState].target] : []; }

  preventDefault() { this[kState].prevented ||= !this[kState].passive; }

  stopPropagation() { this[kState].cancelBubble = true; }

  stopImmediatePropagation() { this[kState].cancelBubble = this[kState].stopped = true; }

  [inspectAs](depth, options) {
    return require('internal/inspect').showAs(this, ['type', 'defaultPrevented', 'cancelable', 'timeStamp'], options);
  }
}

for (const name of ['type', 'bubbles', 'cancelable', 'composed', 'timeStamp', 'target', 'isTrusted', 'cancelBubble']) {
  Object.defineProperty(Event.prototype, name, { get() { return this[kState][name]; }, enumerable: true, configurable: true });
}
Object.assign(Event, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 });

class CustomEvent extends Event {
  #detail;

  constructor(type, options = undefined) {
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail() { return this.#detail; }
}

// A listener with a retainer lives only as long as that does, and then leaves its chain.
const retained = new WeakMap();
const weakListeners = new FinalizationRegistry((weak) => weak.deref()?.remove());

class Listener {
  constructor(root, previous, listener, { once, capture, passive, [kRetainer]: retainer }) {
    this.next = undefined;
    this.previous = previous;
    this.listener = listener;
    this.root = root;
    this.once = Boolean(once);
    this.capture = Boolean(capture);
    this.passive = Boolean(passive);
    this.weak = retainer !== undefined;
    this.removed = false;
    if (this.weak) {
      this.listener = new WeakRef(listener);
      if (!retained.has(retainer)) retained.set(retainer, new Set());
      retained.get(retainer).add(listener);
      weakListeners.register(listener, new WeakRef(this));
    }
    previous.next = this;
    root.size++;
  }

  get callback() { return this.weak ? this.listener.deref() : this.listener; }

  remove() {
    if (this.removed) return;
    this.removed = true;
    this.previous.next = this.next;
    if (this.next !== undefined) this.next.previous = this.previous;
    this.root.size--;
  }
}

function chainOf(target, type) {
  const chain = [];
  for (let entry = target[kEvents].get(type)?.next; entry !== undefined; entry = entry.next) chain.push(entry);
  return chain;
}

const optionsOf = (options) => (typeof options === 'boolean' ? { capture: options } : options ?? {});

function drop(target, type, entry) {
  entry.remove();
  if (entry.root.size === 0) target[kEvents].delete(type);
  target[kListenersChanged]?.(type, entry.root.size);
}

// What a listener throws is uncaught, but the other listeners still run.
function throwLater(error) {
  binding.nextTick(() => { throw error; });
}

function removeOnAbort(signal, target, type, listener, capture) {
  const remove = () => target.removeEventListener(type, listener, capture);
  signal.addEventListener('abort', remove, { once: true, [kRetainer]: target });
}

class EventTarget {
  constructor() {
    this[kEvents] = new Map();
    this[kMaxListeners] = EventEmitter.defaultMaxListeners;
  }

  addEventListener(type, listener, options = undefined) {
    options = optionsOf(options);
    if (listener === null || listener === undefined || options.signal?.aborted) return;
    if (Object(listener) !== listener) throw wrongType('listener', 'an instance of EventListener', listener);
    type = `${type}`;
    const capture = Boolean(options.capture);
    if (options.signal) removeOnAbort(options.signal, this, type, listener, capture);

    let root = this[kEvents].get(type);
    if (root === undefined) this[kEvents].set(type, root = { size: 0, next: undefined, warned: false });
    let last = root;
    for (; last.next !== undefined; last = last.next) {
      if (last.next.callback === listener && last.next.capture === capture) return;
    }
    new Listener(root, last, listener, options);
    if (this[kMaxListeners] > 0 && root.size > this[kMaxListeners] && !root.warned) {
      root.warned = true;
      EventEmitter._warnOfLeak('EventTarget', this, type, root.size, this[kMaxListeners]);
    }
    this[kListenersChanged]?.(type, root.size);
  }

  removeEventListener(type, listener, options = undefined) {
    const capture = Boolean(optionsOf(options).capture);
    for (let entry = this[kEvents].get(`${type}`)?.next; entry !== undefined; entry = entry.next) {
      if (entry.callback === listener && entry.capture === capture) {
        drop(this, `${type}`, entry);
        return;
      }
    }
  }

  dispatchEvent(event) {
    if (!(event instanceof Event)) throw wrongType('event', 'an instance of Event', event);
    const state = event[kState];
    if (state.dispatching) throw withCode(Error, 'ERR_EVENT_RECURSION', `The event "${state.type}" is already being dispatched`);
    state.target = this;
    state.dispatching = true;
    for (const entry of chainOf(this, state.type)) {
      if (entry.removed || state.stopped && !entry.weak) continue;
      if (entry.once) drop(this, state.type, entry);
      state.passive = entry.passive;
      try {
        const { callback } = entry;
        const result = typeof callback === 'function' ? callback.call(this, event) : callback?.handleEvent?.(event);
        if (typeof result?.then === 'function') result.then(undefined, throwLater);
      } catch (error) {
        throwLater(error);
      }
    }
    state.dispatching = state.passive = false;
    return !event.defaultPrevented;
  }

  [inspectAs](depth, options) { return require('internal/inspect').showAs(this, [], options); }
}

for (const Class of [Event, CustomEvent, EventTarget]) {
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
}

const listenersOf = (target, type) => chainOf(target, type).map((entry) => entry.callback).filter(Boolean);

module.exports = { Event, CustomEvent, EventTarget, listenersOf, kMaxListeners, kListenersChanged, kState };
