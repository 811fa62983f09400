// Opens and closes the rows of a table in place. The server writes the rows; this only nests them.

/** @param {Element | null} row */
function depthOf(row) {
  return row instanceof HTMLElement ? Number(row.dataset.depth ?? 0) : -1;
}

/**
 * Returns the row that a row is inside, if there is one.
 * @param {Element} row
 */
export function parentOf(row) {
  let above = row.previousElementSibling;
  while (above && depthOf(above) >= depthOf(row)) above = above.previousElementSibling;
  return above;
}

/**
 * Makes a row that says why there are no others.
 * @param {string} message
 */
function messageRow(message) {
  const row = document.createElement('tr');
  const cell = row.insertCell();
  const text = cell.appendChild(document.createElement('div'));
  cell.colSpan = 4;
  Object.assign(text, { className: 'cell message', role: 'status', textContent: message });
  return row;
}

/** @param {string} address */
async function fetchRows(address) {
  try {
    const response = await fetch(address);
    if (!response.ok) return [messageRow(`heapscope could not answer (${response.status} ${response.statusText}).`)];
    const table = new DOMParser().parseFromString(`<table>${await response.text()}</table>`, 'text/html');
    const rows = [...table.querySelectorAll('tr')];
    return rows.length > 0 ? rows : [messageRow('There is nothing here.')];
  } catch {
    return [messageRow('heapscope does not answer. Is heapscope serve still running?')];
  }
}

/**
 * Puts the rows that a button stands for after a row.
 * @param {HTMLElement} button
 * @param {Element} row
 * @param {number} depth
 */
async function insertRows(button, row, depth) {
  button.ariaBusy = 'true';
  const rows = await fetchRows(button.dataset.rows ?? '');
  button.ariaBusy = null;
  for (const added of rows) {
    added.dataset.depth = String(depth);
    added.style.setProperty('--depth', String(depth));
  }
  row.after(...rows);
  markCycles(rows);
  return rows;
}

/**
 * Dims the rows whose object is one that they are already inside: opening those leads in a circle.
 * @param {HTMLTableRowElement[]} siblings
 */
function markCycles(siblings) {
  const outer = new Set();
  for (let row = parentOf(siblings[0]); row; row = parentOf(row)) outer.add(row.getAttribute('data-id'));
  for (const row of siblings) row.classList.toggle('cycle', outer.has(row.dataset.id));
}

/**
 * @param {Element} row
 * @param {boolean} open
 * @returns {boolean} whether that changed anything
 */
export function setOpen(row, open) {
  const opener = row.querySelector('button.opener');
  if (!(opener instanceof HTMLElement) || opener.ariaBusy || opener.ariaExpanded === String(open)) return false;
  opener.ariaExpanded = String(open);
  if (open) {
    void insertRows(opener, row, depthOf(row) + 1);
  } else {
    while (depthOf(row.nextElementSibling) > depthOf(row)) row.nextElementSibling?.remove();
  }
  return true;
}

/**
 * @param {HTMLElement} button
 * @param {Element} row
 */
async function showMore(button, row) {
  const [first] = await insertRows(button, row, depthOf(row));
  row.remove();
  first.querySelector('a')?.focus();
}

export function listenForOpening() {
  const onlyChild = document.querySelector('#dominated tbody tr:only-child');
  if (onlyChild) setOpen(onlyChild, true);
  document.addEventListener('click', ({ target }) => {
    if (!(target instanceof HTMLButtonElement) || target.ariaBusy) return;
    const row = target.closest('tr');
    if (row && target.matches('.opener')) setOpen(row, target.ariaExpanded === 'false');
    if (row && target.matches('.more')) void showMore(target, row);
  });
}
