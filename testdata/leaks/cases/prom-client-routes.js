'use strict';
// A service times its requests by route, and is scraped now and then.
const { Counter, Histogram, register } = require('prom-client');

const requestSeconds = new Histogram({ name: 'request_seconds', help: 'Time to answer', labelNames: ['route'] });
const answers = new Counter({ name: 'answers_total', help: 'Answers sent', labelNames: ['route', 'status'] });
const routes = ['/orders/:id', '/users/:id', '/search', '/health'];
let requestNo = 0;

exports.step = async function serveSome() {
  for (const route of routes) {
    requestSeconds.observe({ route }, (++requestNo % 97) / 40);
    answers.inc({ route, status: requestNo % 3 ? 200 : 404 });
  }
  if (requestNo % 20 === 0) await register.metrics();
};
