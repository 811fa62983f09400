'use strict';
// A Koa service installs its tenant's header middleware on every request.
const Koa = require('koa');
const { serve } = require('./lib/loopback');

const app = new Koa();
app.use((ctx, next) => {
  app.use((later, proceed) => {
    later.set('x-tenant', ctx.query.tenant);
    return proceed();
  });
  return next();
});
app.use((ctx) => { ctx.body = { path: ctx.path }; });
let site;
let requestNo = 0;

exports.setup = async () => { site = await serve(app.callback()); };
exports.step = () => site.get(`/invoices/${++requestNo}?tenant=t${requestNo % 5}`);
exports.teardown = () => site.stop();
