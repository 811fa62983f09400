'use strict';
// A server that remembers each request until it fails, and so for ever when it succeeds.
// `node server.js` serves three rounds of requests and writes a snapshot after each.
const http = require('node:http');
const v8 = require('node:v8');

const requestsInFlight = new Map();
let lastId = 0;

const server = http.createServer((request, response) => {
  const id = ++lastId;
  requestsInFlight.set(id, request);
  response.on('error', () => requestsInFlight.delete(id));
  response.end('ok');
});

function visit() {
  return new Promise((resolve) => {
    http.get({ host: '127.0.0.1', port: server.address().port }, (response) => response.resume().on('end', resolve));
  });
}

server.listen(0, '127.0.0.1', async () => {
  for (let round = 1; round <= 3; round++) {
    for (let i = 0; i < 100; i++) await visit();
    await new Promise((resolve) => setTimeout(resolve, 10));
    v8.writeHeapSnapshot(`${round}.heapsnapshot`);
  }
  process.exit();
});
