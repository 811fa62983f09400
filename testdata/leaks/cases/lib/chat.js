'use strict';
// A WebSocket server on loopback, and a guest who joins, says one thing and leaves.
const { once } = require('events');
const { WebSocket, WebSocketServer } = require('ws');

exports.start = async function start(onConnection) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }).on('connection', onConnection);
  await once(server, 'listening');
  return {
    async visit() {
      const guest = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
      await once(guest, 'open');
      guest.send('hello');
      await once(guest, 'message');
      guest.close();
      await once(guest, 'close');
    },
    stop: () => server.close(),
  };
};
