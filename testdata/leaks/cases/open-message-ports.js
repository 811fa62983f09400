'use strict';
// Each job reports its progress over a MessageChannel of its own.
const { MessageChannel } = require('worker_threads');

let jobNo = 0;

exports.step = () => new Promise((resolve) => {
  const transferJob = { id: ++jobNo, parts: Array.from({ length: 20 }, (_, i) => ({ i, done: false })) };
  const { port1, port2 } = new MessageChannel();
  port1.on('message', function onProgress(part) {
    transferJob.parts[part].done = true;
    port1.unref();
    resolve();
  });
  port2.postMessage(0);
});
