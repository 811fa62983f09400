'use strict';
// Events are written to a sink that takes one row for each tick.
const { Writable } = require('stream');

let acknowledge = null;
const warehouseSink = new Writable({ objectMode: true, write(row, _, done) { acknowledge = done; } });
let eventNo = 0;

exports.step = function tick() {
  for (let i = 0; i < 3; i++) warehouseSink.write({ id: ++eventNo, page: `/items/${eventNo}` });
  acknowledge();
};
