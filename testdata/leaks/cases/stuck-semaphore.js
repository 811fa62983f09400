'use strict';
// Exports take turns. The first one throws before it gives its turn back.
class Semaphore {
  #free = 1;
  #waiters = [];

  async acquire() {
    if (this.#free > 0) this.#free--;
    else await new Promise((resolve) => this.#waiters.push(resolve));
  }

  release() {
    const next = this.#waiters.shift();
    if (next) next();
    else this.#free++;
  }
}

const exportSlots = new Semaphore();
let exportNo = 0;

async function exportReport(id) {
  const rows = Array.from({ length: 15 }, (_, i) => ({ id, i }));
  await exportSlots.acquire();
  if (id === 1) throw new Error('disk full');
  exportSlots.release();
  return rows.length;
}

exports.step = () => { exportReport(++exportNo).catch(() => {}); };
