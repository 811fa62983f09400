'use strict';
// A Fastify hook wants to log the requests that are unfinished when the process ends.
const app = require('fastify')();
const { serve } = require('./lib/loopback');

process.setMaxListeners(0);
app.addHook('onRequest', async (request, reply) => {
  process.once('beforeExit', () => { if (!reply.sent) request.log.warn('unfinished'); });
});
app.get('/users/:id', async (request) => ({ id: request.params.id }));
let site;
let userNo = 0;

exports.setup = async () => {
  await app.ready();
  site = await serve(app.routing);
};
exports.step = () => site.get(`/users/${++userNo}`);
exports.teardown = () => site.stop();
