// Sorts the report's class table by the column whose heading is pressed.

/**
 * @param {HTMLTableCellElement} a
 * @param {HTMLTableCellElement} b
 */
function compareCells(a, b) {
  if (a.dataset.value === undefined) return a.textContent.localeCompare(b.textContent);
  return Number(a.dataset.value) - Number(b.dataset.value);
}

/**
 * Numbers start with the largest and names with A. A second press turns the order round.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 */
function sortBy(table, heading) {
  const descending = heading.ariaSort ? heading.ariaSort === 'ascending' : heading.classList.contains('number');
  for (const other of table.querySelectorAll('th')) other.ariaSort = null;
  heading.ariaSort = descending ? 'descending' : 'ascending';
  const [body] = table.tBodies;
  const column = heading.cellIndex;
  const rows = [...body.rows].sort((a, b) => (descending ? -1 : 1) * compareCells(a.cells[column], b.cells[column]));
  body.append(...rows);
}

for (const table of document.querySelectorAll('table')) {
  for (const heading of table.querySelectorAll('th')) {
    heading.querySelector('button')?.addEventListener('click', () => sortBy(table, heading));
  }
}
