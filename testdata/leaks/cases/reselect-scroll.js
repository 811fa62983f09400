'use strict';
// A list scrolls, and a memoized selector cuts out the rows in view.
const { weakMapMemoize } = require('reselect');

const catalog = Array.from({ length: 2000 }, (_, id) => ({ id }));
const selectVisibleRows = weakMapMemoize((rows, offset) => {
  const first = Math.floor(offset / 24) % 1900;
  return rows.slice(first, first + 40);
});
let scrolled = 0;

exports.step = () => selectVisibleRows(catalog, scrolled += 37).length;
