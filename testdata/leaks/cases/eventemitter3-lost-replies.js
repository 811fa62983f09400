'use strict';
// A client matches replies to calls with events.
const EventEmitter = require('eventemitter3');

const rpcReplies = new EventEmitter();
let callNo = 0;

function call(method, params) {
  const id = ++callNo;
  return new Promise((resolve, reject) => {
    rpcReplies.once(`result:${id}`, resolve);
    rpcReplies.once(`failure:${id}`, (reason) => reject(new Error(`${method}(${params}): ${reason}`)));
    queueMicrotask(() => rpcReplies.emit(`result:${id}`, { id, sum: params[0] + params[1] }));
  });
}

exports.step = () => call('add', [callNo, 2]);
