'use strict';
// A resolver caches answers until their time is up.
const answers = new Map();
let now = 0;

exports.step = function tick() {
  now++;
  for (const kind of ['a', 'mx']) answers.set(`${kind}:host-${now}`, { records: [now, now + 1], expires: now + 130 });
  if (now % 7 !== 0) return;
  for (const [name, answer] of answers) if (answer.expires <= now) answers.delete(name);
};

exports.setup = () => { for (let i = 0; i < 300; i++) exports.step(); };
