const events = require('events');
const { EventEmitter } = events;
const { log } = console;
process.on('warning', (warning) => log(warning.name, warning.count, warning.type));

const bus = new EventEmitter();
const hear = (...args) => log('heard', args);
bus.on('newListener', (type) => log('new', type)).on('removeListener', (type, listener) => log('removed', type, listener.name));
bus.on('a', hear).once('a', function only() { log(this === bus); }).prependListener('a', function first() { log('first'); });
log(bus.listenerCount('a'), bus.listeners('a'), bus.rawListeners('a')[2].listener, bus.eventNames());
log(bus.emit('a', 1, 2), bus.emit('a'), bus.emit('none'));
bus.off('a', hear);
log(typeof bus._events.a, bus._eventsCount);
bus.removeAllListeners();
log(bus.eventNames());
for (const value of [new RangeError('bad'), 'text']) {
  try { bus.emit('error', value); } catch (error) { log(error.code, error.message); }
}
try { bus.on('a', 1); } catch (error) { log(error.code, error.message); }
bus.on(events.errorMonitor, () => log('monitor')).once('error', () => log('handled')).emit('error', 1);
for (let i = 0; i < 12; i++) bus.on('many', hear);
function Old() { EventEmitter.call(this); }
require('util').inherits(Old, EventEmitter);
new Old().on('x', hear).emit('x', 'old');

const target = new EventTarget();
const stop = new AbortController();
target.addEventListener('e', (event) => { log(event.type, event.detail, event.currentTarget === target); event.preventDefault(); }, { once: true });
target.addEventListener('e', { handleEvent: () => log('object') }, { signal: stop.signal });
target.addEventListener('e', hear.bind(null, 'never'), { signal: AbortSignal.abort() });
log(target.dispatchEvent(new CustomEvent('e', { detail: 5, cancelable: true })), target.dispatchEvent(new Event('e')));
const either = AbortSignal.any([stop.signal, new AbortController().signal]);
either.onabort = (event) => log('either', event.isTrusted, either.reason.name, either.reason.code, either.reason instanceof Error);
stop.abort();
log(events.getEventListeners(target, 'e'), stop.signal.aborted, String(stop.signal.reason), `${stop.signal}`);
try { new AbortSignal(); } catch (error) { log(error.code); }

setTimeout(async () => {
  const source = new EventEmitter({ captureRejections: true });
  setImmediate(() => source.emit('ready', 1, 2));
  log(await events.once(source, 'ready'), source.eventNames());
  setImmediate(() => { source.emit('item', 1); source.emit('item', 2); source.emit('end'); });
  for await (const item of events.on(source, 'item', { close: ['end'] })) log(item);
  source.on('job', async () => { throw new Error('rejected'); }).emit('job');
  log((await events.once(source, 'error'))[0].message);
  const alive = setTimeout(() => {}, 1e5);
  await events.once(source, 'never', { signal: AbortSignal.timeout(5) }).catch((error) => log(error.name, error.cause.name));
  clearTimeout(alive);
});
