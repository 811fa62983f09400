'use strict';
// Writes to a file take turns.
let tail = Promise.resolve();
let writeNo = 0;

function enqueue(task) {
  tail = tail.then(task, task);
  return tail;
}

exports.step = function save() {
  const record = { id: ++writeNo, fields: Array.from({ length: 20 }, (_, i) => `field ${i}`) };
  enqueue(async () => JSON.stringify(record));
  return enqueue(async () => record);
};
