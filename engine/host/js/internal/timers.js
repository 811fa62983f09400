'use strict';
// The timers that wait. As in Node, those of one duration form a ring around a TimersList, newest first, and
// the lists are in a priority queue. The event loop reads `state` and calls runTimer and runImmediate.

const { checkType } = require('internal/errors');

const kRefed = Symbol('refed');
const kId = Symbol('async_id_symbol');
const LONGEST = 2 ** 31 - 1;

const state = {
  timeouts: 0, // those that keep the program running, as with the next two
  intervals: 0,
  referencedImmediates: 0,
  immediates: 0,
  lastImmediate: 0, // its id
  nextExpiry: 0, // 0 if no timer waits
};
const timerListMap = Object.create(null);
const timerListQueue = []; // a binary heap
const knownTimersById = Object.create(null);
let lastTimerId = 0;
let lastListId = 0;

class TimersList {
  constructor(expiry, msecs) {
    this._idleNext = this;
    this._idlePrev = this;
    this.expiry = expiry;
    this.id = ++lastListId;
    this.msecs = msecs;
    this.priorityQueuePosition = timerListQueue.length;
  }
}

function unlink(item) {
  if (item._idleNext === null) return;
  item._idleNext._idlePrev = item._idlePrev;
  item._idlePrev._idleNext = item._idleNext;
  item._idleNext = item._idlePrev = null;
}

function link(ring, item) {
  item._idleNext = ring._idleNext;
  item._idlePrev = ring;
  ring._idleNext._idlePrev = item;
  ring._idleNext = item;
}

const isBefore = (a, b) => (a.expiry - b.expiry || a.id - b.id) < 0;

function place(list, position) {
  timerListQueue[position] = list;
  list.priorityQueuePosition = position;
}

// Moves a list from the given position to where it belongs in the queue.
function reorder(list, position) {
  for (let above; position > 0 && isBefore(list, timerListQueue[above = (position - 1) >> 1]); position = above) {
    place(timerListQueue[above], position);
  }
  for (let below; (below = 2 * position + 1) < timerListQueue.length; position = below) {
    if (below + 1 < timerListQueue.length && isBefore(timerListQueue[below + 1], timerListQueue[below])) below++;
    if (!isBefore(timerListQueue[below], list)) break;
    place(timerListQueue[below], position);
  }
  place(list, position);
  state.nextExpiry = timerListQueue[0].expiry;
}

function enqueue(timer, start) {
  const msecs = Math.trunc(timer._idleTimeout);
  let list = timerListMap[msecs];
  if (list === undefined) {
    list = timerListMap[msecs] = new TimersList(start + msecs, msecs);
    reorder(list, timerListQueue.length);
  }
  timer._idleStart = start;
  link(list, timer);
}

function dequeue(timer) {
  const list = timer._idleNext;
  if (list === null) return;
  unlink(timer);
  if (list._idleNext !== list) return;
  delete timerListMap[list.msecs];
  const last = timerListQueue.pop();
  if (last !== list) reorder(last, list.priorityQueuePosition);
  else if (timerListQueue.length === 0) state.nextExpiry = 0;
}

function count(timer, change) {
  if (timer[kRefed] && !timer._destroyed) state[timer._repeat === null ? 'timeouts' : 'intervals'] += change;
}

function update(timer, refed, destroyed) {
  count(timer, -1);
  timer[kRefed] = refed;
  timer._destroyed = destroyed;
  count(timer, 1);
  if (destroyed) delete knownTimersById[timer[kId]];
  return timer;
}

class Timeout {
  constructor(callback, delay, args, repeats) {
    checkType(callback, 'callback', 'function');
    delay *= 1;
    if (delay > LONGEST) {
      require('process').emitWarning(
        `${delay} does not fit into a 32-bit signed integer.\nTimeout duration was set to 1.`, 'TimeoutOverflowWarning');
    }
    if (!(delay >= 1 && delay <= LONGEST)) delay = 1;
    this._idleTimeout = delay;
    this._idlePrev = null;
    this._idleNext = null;
    this._idleStart = null;
    this._onTimeout = callback;
    this._timerArgs = args.length > 0 ? args : undefined;
    this._repeat = repeats ? delay : null;
    this._destroyed = false;
    this[kRefed] = true;
    this[kId] = ++lastTimerId;
    count(this, 1);
    enqueue(this, binding.loopTime());
  }

  refresh() {
    if (this._onTimeout === null) return this;
    dequeue(this);
    enqueue(this, binding.loopTime());
    return update(this, this[kRefed], false);
  }

  ref() { return update(this, true, this._destroyed); }

  unref() { return update(this, false, this._destroyed); }

  hasRef() { return this[kRefed]; }

  close() {
    clearTimer(this);
    return this;
  }

  [Symbol.toPrimitive]() {
    if (!this._destroyed) knownTimersById[this[kId]] = this;
    return this[kId];
  }
}

function clearTimer(timer) {
  if (typeof timer === 'number' || typeof timer === 'string') timer = knownTimersById[timer];
  if (!(timer instanceof Timeout)) return;
  dequeue(timer);
  update(timer, timer[kRefed], true);
  timer._onTimeout = null;
  timer._idleTimeout = -1;
}

// Runs the first timer that is due, and reports whether there was one.
function runTimer(now) {
  while (timerListQueue.length > 0 && timerListQueue[0].expiry <= now) {
    const list = timerListQueue[0];
    const timer = list._idlePrev;
    const expiry = timer._idleStart + list.msecs;
    if (expiry > list.expiry) {
      list.expiry = expiry;
      list.id = ++lastListId;
      reorder(list, 0);
      continue;
    }
    dequeue(timer);
    const start = binding.loopTime();
    try {
      if (timer._timerArgs === undefined) timer._onTimeout();
      else timer._onTimeout(...timer._timerArgs);
    } finally {
      if (timer._idleNext === null && !timer._destroyed) {
        if (timer._repeat === null) update(timer, timer[kRefed], true);
        else enqueue(timer, start);
      }
    }
    return true;
  }
  return false;
}

const immediateQueue = { _idleNext: null, _idlePrev: null };
immediateQueue._idleNext = immediateQueue._idlePrev = immediateQueue;

class Immediate {
  constructor(callback, args) {
    checkType(callback, 'callback', 'function');
    this._idleNext = null;
    this._idlePrev = null;
    this._onImmediate = callback;
    this._argv = args.length > 0 ? args : undefined;
    this._destroyed = false;
    this[kRefed] = false;
    this[kId] = ++state.lastImmediate;
    state.immediates++;
    link(immediateQueue, this.ref());
  }

  ref() {
    if (!this[kRefed] && !this._destroyed) {
      this[kRefed] = true;
      state.referencedImmediates++;
    }
    return this;
  }

  unref() {
    if (this[kRefed]) state.referencedImmediates--;
    this[kRefed] = false;
    return this;
  }

  hasRef() { return this[kRefed]; }
}

function clearImmediate(immediate) {
  if (!(immediate instanceof Immediate) || immediate._destroyed) return;
  unlink(immediate.unref());
  immediate._destroyed = true;
  immediate._onImmediate = null;
  state.immediates--;
}

// Runs the oldest immediate, unless it is newer than the one with the given id.
function runImmediate(last) {
  const immediate = immediateQueue._idlePrev;
  if (immediate === immediateQueue || immediate[kId] > last) return false;
  const callback = immediate._onImmediate;
  clearImmediate(immediate);
  callback.apply(immediate, immediate._argv);
  return true;
}

module.exports = { state, Timeout, Immediate, clearTimer, clearImmediate, runTimer, runImmediate };
