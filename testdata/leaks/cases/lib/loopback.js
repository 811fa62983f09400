'use strict';
// An HTTP server on loopback, and a client that keeps one connection to it.
const { once } = require('events');
const http = require('http');

exports.serve = async function serve(handler) {
  const server = http.createServer(handler).listen(0, '127.0.0.1');
  server.keepAliveTimeout = 0;
  await once(server, 'listening');
  const base = `http://127.0.0.1:${server.address().port}`;
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  return {
    base,
    agent,
    get: (path) => new Promise((resolve, reject) => {
      http.get(base + path, { agent }, (response) => {
        if (response.statusCode !== 200) reject(new Error(`${path}: status ${response.statusCode}`));
        response.resume().on('end', resolve);
      }).on('error', reject);
    }),
    stop() { agent.destroy(); server.close(); },
  };
};
