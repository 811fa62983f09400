'use strict';
// A database driver tracks its open cursors; the caller reads just the first row.
class Cursor {
  static #openCursors = new Set();
  #rows;

  constructor(rows) {
    this.#rows = rows;
    Cursor.#openCursors.add(this);
  }

  *[Symbol.iterator]() {
    yield* this.#rows;
    Cursor.#openCursors.delete(this);
  }
}

let queryNo = 0;

exports.step = function findOne() {
  const [first] = new Cursor(Array.from({ length: 5 }, (_, i) => ({ query: queryNo, i })));
  queryNo++;
  return first;
};
