'use strict';
// A home-made tracer follows requests with async_hooks.
const { createHook, executionAsyncId } = require('async_hooks');

const traceByAsyncId = new Map();
const hook = createHook({
  init(asyncId) {
    const trace = traceByAsyncId.get(executionAsyncId());
    if (trace) traceByAsyncId.set(asyncId, trace);
  },
  after: (asyncId) => traceByAsyncId.delete(asyncId),
});
let traceNo = 0;

async function handle(trace) {
  trace.spans.push({ name: 'load', result: await Promise.resolve(trace.id) });
}

exports.setup = () => hook.enable();
exports.step = () => new Promise((resolve) => setImmediate(() => {
  const trace = { id: ++traceNo, spans: [] };
  traceByAsyncId.set(executionAsyncId(), trace);
  handle(trace).then(resolve);
}));
exports.teardown = () => hook.disable();
