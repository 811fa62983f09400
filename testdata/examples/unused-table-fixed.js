// The fix for unused-table.js: keep the count, and let the rows go.
class Row {
  constructor(id) {
    this.id = id;
    this.cells = new Array(20).fill(id);
  }
}

const importRows = () => Array.from({ length: 5000 }, (_, id) => new Row(id));

const rowCount = importRows().length;

exports.step = function showStatus() {
  return `${rowCount} rows imported`;
};
