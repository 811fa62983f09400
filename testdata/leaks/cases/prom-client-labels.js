'use strict';
// A service times its requests by path.
const { Histogram } = require('prom-client');

const requestSeconds = new Histogram({ name: 'request_seconds', help: 'Time to answer', labelNames: ['method', 'path'] });
let orderNo = 0;

exports.step = () => requestSeconds.observe({ method: 'GET', path: `/orders/${++orderNo}` }, (orderNo % 9) / 10);
