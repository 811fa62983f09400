// Writes a table as CSV and reads it back with types.
const Papa = require('papaparse');
const { orders, repeat } = require('../work.cjs');

const rows = orders(600).map(({ id, status, customer, lines, note }) => ({ id, status, ...customer, ...lines[0], note: `"${note}",\n${id}` }));
repeat(8, () => {
  const text = Papa.unparse(rows);
  return text + JSON.stringify(Papa.parse(text, { header: true, dynamicTyping: true }));
});
