'use strict';
// A table shows 30 rows, each of which reacts to the exchange rate.
const { autorun, observable, runInAction } = require('mobx');

const exchangeRate = observable.box(1.1);
const visibleRows = [];
let rowNo = 0;

exports.step = function scroll() {
  const row = observable({ price: ++rowNo });
  const view = { label: '' };
  visibleRows.push({ view, dispose: autorun(() => { view.label = (row.price * exchangeRate.get()).toFixed(2); }) });
  if (visibleRows.length > 30) visibleRows.shift().dispose();
  runInAction(() => exchangeRate.set(1 + (rowNo % 10) / 10));
};

exports.setup = () => { for (let i = 0; i < 30; i++) exports.step(); };
