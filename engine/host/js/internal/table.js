'use strict';
// console.table

const { inspect, widthOf } = require('internal/inspect');

const isObject = (value) => typeof value === 'object' && value !== null;

function cell(value) {
  const depth = isObject(value) && !Array.isArray(value) && Object.keys(value).length > 2 ? -1 : 0;
  return inspect(value, { depth, maxArrayLength: 3, breakLength: Infinity });
}

// Returns each column as its heading followed by its cells.
function columnsOf(data, wanted) {
  const brand = binding.brand(data);
  if (brand === 'Map' || brand === 'Set') {
    const values = [...data.values()];
    const keys = brand === 'Map' ? [['Key', ...[...data.keys()].map(cell)]] : [];
    return [['(iteration index)', ...values.map((_, i) => `${i}`)], ...keys, ['Values', ...values.map(cell)]];
  }
  const named = Object.create(null);
  const values = ['Values'];
  for (const key of wanted ?? []) named[key] = [key];
  Object.values(data).forEach((row, i) => {
    if (!isObject(row)) values[i + 1] = cell(row);
    else for (const key of wanted ?? Object.keys(row)) (named[key] ??= [key])[i + 1] = key in row ? cell(row[key]) : '';
  });
  return [['(index)', ...Object.keys(data)], ...Object.values(named), ...(values.length > 1 ? [values] : [])];
}

module.exports = function table(data, wanted) {
  const columns = columnsOf(data, wanted);
  const widths = columns.map((column) => column.reduce((most, text) => Math.max(most, widthOf(text)), 0));
  const rule = (left, middle, right) => left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const [head, ...rows] = columns[0].map((_, row) => {
    const cells = columns.map(({ [row]: text = '' }, i) => text + ' '.repeat(widths[i] - widthOf(text)));
    return `│ ${cells.join(' │ ')} │`;
  });
  return [rule('┌', '┬', '┐'), head, rule('├', '┼', '┤'), ...rows, rule('└', '┴', '┘')].join('\n');
};
