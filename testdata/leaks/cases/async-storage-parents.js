'use strict';
// A poller opens a span for each round with AsyncLocalStorage.
const { AsyncLocalStorage, AsyncResource } = require('async_hooks');

const spans = new AsyncLocalStorage();
let roundNo = 0;
let resume = poll;

function poll() {
  const span = { name: `poll ${++roundNo}`, parentSpan: spans.getStore(), tags: { queue: 'mail' } };
  spans.run(span, () => { resume = AsyncResource.bind(poll); });
}

exports.step = () => resume();
