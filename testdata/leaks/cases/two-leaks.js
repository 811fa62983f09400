'use strict';
// A consumer skips duplicates, and sets aside what it cannot parse.
const seenMessageIds = new Set();
const deadLetters = [];
let messageNo = 0;

function consume(id, body) {
  if (seenMessageIds.has(id)) return;
  seenMessageIds.add(id);
  try {
    JSON.parse(body);
  } catch (error) {
    deadLetters.push({ body, reason: error.name });
  }
}

exports.step = function poll() {
  consume(`message-${++messageNo}`, `{"n":${messageNo}}`);
  consume(`message-${++messageNo}`, `{"n":${messageNo},"text":"cut off`);
};
