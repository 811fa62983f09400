'use strict';
// A consumer handles one message and then calls itself.
let deliver;
let handled = 0;

function consume() {
  return new Promise((resolve) => { deliver = resolve; }).then((message) => {
    handled += message.size;
    return consume();
  });
}

const consumerDone = consume();

exports.step = () => deliver({ size: 10 });
exports.finished = () => consumerDone.then(() => handled);
