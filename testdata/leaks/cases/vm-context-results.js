'use strict';
// A rules service runs every fifth order through a customer's script, and keeps the outcome.
const vm = require('vm');

const rule = new vm.Script('({ approved: order.total < 500, order: order.id })');
const ruleOutcomes = [];
let orderNo = 0;

exports.step = function checkOrder() {
  if (++orderNo % 5 !== 0) return;
  ruleOutcomes.push(rule.runInNewContext({ order: { id: orderNo, total: orderNo * 7 } }));
};
