'use strict';
// A broker routes by topic; each call listens on a reply topic of its own for a moment.
const makeLevel = () => ({ levels: new Map(), handlers: new Set() });
const topicRoot = makeLevel();
let callNo = 0;

function subscribe(topic, handler) {
  let level = topicRoot;
  for (const part of topic.split('/')) {
    if (!level.levels.has(part)) level.levels.set(part, makeLevel());
    level = level.levels.get(part);
  }
  level.handlers.add(handler);
  return () => level.handlers.delete(handler);
}

exports.step = function call() {
  const unsubscribe = subscribe(`reply/${[...(++callNo * 7919).toString(16)].reverse().join('/')}`, () => {});
  unsubscribe();
};
