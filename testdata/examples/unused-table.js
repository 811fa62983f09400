// Does not grow, but wastes memory: the status line reads the table's length, and nothing reads its rows.
class Row {
  constructor(id) {
    this.id = id;
    this.cells = new Array(20).fill(id);
  }
}

const importRows = () => Array.from({ length: 5000 }, (_, id) => new Row(id));

const importedRows = importRows();

exports.step = function showStatus() {
  return `${importedRows.length} rows imported`;
};
