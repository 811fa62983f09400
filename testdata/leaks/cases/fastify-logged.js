'use strict';
// A Fastify service with schemas and request logging.
const app = require('fastify')({ logger: { stream: { write() {} } } });
const { serve } = require('./lib/loopback');

const user = { type: 'object', properties: { id: { type: 'integer' }, name: { type: 'string' } } };
app.get('/users/:id', { schema: { params: user, response: { 200: user } } }, async (request) => {
  request.log.info({ user: request.params.id }, 'lookup');
  return { id: request.params.id, name: `User ${request.params.id}` };
});
let site;
let userNo = 0;

exports.setup = async () => {
  await app.ready();
  site = await serve(app.routing);
};
exports.step = () => site.get(`/users/${++userNo}`);
exports.teardown = () => site.stop();
