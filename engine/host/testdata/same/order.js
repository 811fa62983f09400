// The order of ticks, jobs, timers and immediates.
const log = (...args) => console.log(...args);
setTimeout(() => {
  log('timeout');
  process.nextTick(log, 'tick after timeout');
  Promise.resolve().then(() => log('job after timeout'));
  setTimeout(log, 0, 'inner timeout');
  setImmediate(log, 'inner immediate');
  setTimeout(handles, 30);
}, 1);
process.nextTick(() => { log('tick'); process.nextTick(log, 'nested tick'); });
queueMicrotask(() => { log('job'); process.nextTick(log, 'tick from job'); queueMicrotask(() => log('nested job')); });
log('main');

function handles() {
  for (const delay of [90, 30, 60, 30]) setTimeout(log, delay, 'after', delay);
  clearTimeout(setTimeout(log, 10, 'cleared'));
  clearTimeout(+setTimeout(log, 10, 'cleared by id'));
  clearImmediate(setImmediate(log, 'cleared immediate'));
  const idle = setInterval(log, 1e6, 'never').unref();
  log(idle.hasRef(), idle._repeat, idle._idleNext.constructor.name, typeof idle._onTimeout);
  setTimeout(() => {
    let count = 0;
    const interval = setInterval(function () {
      log('interval', ++count, this === interval);
      if (count === 3) { clearInterval(interval); promises(); }
    }, 2);
  }, 120);
}

async function promises() {
  const timers = require('timers/promises');
  log(await timers.setTimeout(2, 'slept'), await timers.setImmediate('soon'), await require('util').promisify(setTimeout)(1, 'too'));
  const stop = new AbortController();
  const sleeping = timers.setTimeout(1e6, null, { signal: stop.signal });
  stop.abort('enough');
  await sleeping.catch((error) => log(error.name, error.code, error.cause));
  let beats = 0;
  for await (const beat of timers.setInterval(2, 'beat')) { log(beat); if (++beats === 2) break; }
  let runs = 0;
  const again = setTimeout(() => { log('refreshed', runs); if (runs++ === 0) again.refresh(); else failures(); }, 2);
  for (const start = Date.now(); Date.now() - start < 3;);
}

function failures() {
  process.on('unhandledRejection', (reason) => log('unhandled', reason));
  process.on('uncaughtException', (error, origin) => log(origin, error.message));
  process.once('beforeExit', () => setImmediate(log, 'revived'));
  process.on('exit', (code) => log('exit', code));
  Promise.reject(7);
  const late = Promise.reject(8);
  queueMicrotask(() => late.catch((reason) => log('caught', reason)));
  setImmediate(() => { throw new Error('thrown'); });
  setImmediate(log, 'goes on');
}
