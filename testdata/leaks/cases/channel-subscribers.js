'use strict';
// A profiler collects the queries of each request from a diagnostics channel.
const diagnostics = require('diagnostics_channel');

const queryChannel = diagnostics.channel('shop.query');
let requestNo = 0;

exports.step = function handle() {
  const profile = { request: ++requestNo, queries: 0, last: null };
  const record = (query) => { profile.queries++; profile.last = query; };
  diagnostics.subscribe('shop.query', (query) => record(query));
  queryChannel.publish({ sql: 'select 1' });
  diagnostics.unsubscribe('shop.query', record);
};
