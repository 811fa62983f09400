'use strict';
// A Koa service finds the current request through AsyncLocalStorage.
const Koa = require('koa');
const { serve } = require('./lib/loopback');

const app = new Koa({ asyncLocalStorage: true });
const loadInvoice = async () => ({ path: app.currentContext.path, tenant: app.currentContext.state.tenant });
app.use((ctx, next) => {
  ctx.state.tenant = ctx.query.tenant;
  return next();
});
app.use(async (ctx) => { ctx.body = await loadInvoice(); });
let site;
let requestNo = 0;

exports.setup = async () => { site = await serve(app.callback()); };
exports.step = () => site.get(`/invoices/${++requestNo}?tenant=t${requestNo % 5}`);
exports.teardown = () => site.stop();
