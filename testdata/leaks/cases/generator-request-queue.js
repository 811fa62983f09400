'use strict';
// A client polls a feed for its next price and gives up at once if there is none.
const feed = { wake: null };

async function* watchPrices() {
  for (;;) yield await new Promise((resolve) => { feed.wake = resolve; });
}

const priceTicks = watchPrices();
let pollNo = 0;

exports.step = () => Promise.race([priceTicks.next(), Promise.resolve({ timedOut: true, poll: ++pollNo })]);
