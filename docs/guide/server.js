// Answers a request when the price next changes.
const { EventEmitter } = require('node:events');
const { createServer } = require('node:http');

const prices = new EventEmitter().setMaxListeners(0);
setInterval(() => prices.emit('change', Math.random()), 1000);

function watchPrice(request, response) {
  const send = (price) => response.end(`${price}\n`);
  prices.on('change', send);
  response.on('finish', () => prices.off('change', send));
  response.flushHeaders();
}

createServer(watchPrice).listen(process.env.PORT ?? 3000, '127.0.0.1');
