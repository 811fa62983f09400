'use strict';
// Named channels, which packages make while they load and publish to if anyone listens.

const { checkType } = require('internal/errors');

// As in Node, only its subscribers keep a channel alive.
const channels = new Map();
const subscribed = new Set();
const unused = new FinalizationRegistry((name) => channels.get(name)?.deref() ?? channels.delete(name));

class Channel {
  constructor(name) {
    this.name = name;
    this._subscribers = [];
  }

  get hasSubscribers() { return this._subscribers.length > 0; }

  subscribe(subscriber) {
    checkType(subscriber, 'subscription', 'function');
    this._subscribers = [...this._subscribers, subscriber];
    subscribed.add(this);
  }

  unsubscribe(subscriber) {
    const index = this._subscribers.indexOf(subscriber);
    if (index < 0) return false;
    this._subscribers = this._subscribers.toSpliced(index, 1);
    if (!this.hasSubscribers) subscribed.delete(this);
    return true;
  }

  publish(message) {
    for (const subscriber of this._subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        binding.nextTick(() => { throw error; });
      }
    }
  }
}

function channel(name) {
  let found = channels.get(name)?.deref();
  if (found === undefined) {
    channels.set(name, new WeakRef(found = new Channel(name)));
    unused.register(found, name);
  }
  return found;
}

// Nothing can subscribe to a tracing channel, so tracing a function is calling it.
function tracingChannel(name) {
  const tracing = {
    hasSubscribers: false,
    traceSync: (traced, context, self, ...args) => traced.apply(self, args),
    tracePromise: (traced, context, self, ...args) => traced.apply(self, args),
    traceCallback: (traced, position, context, self, ...args) => traced.apply(self, args),
  };
  for (const event of ['start', 'end', 'asyncStart', 'asyncEnd', 'error']) tracing[event] = new Channel(`tracing:${name}:${event}`);
  require('internal/missing').lack(tracing, 'diagnostics_channel.TracingChannel', 'subscribe unsubscribe');
  return tracing;
}

module.exports = {
  Channel, channel, tracingChannel,
  hasSubscribers: (name) => channel(name).hasSubscribers,
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
};
