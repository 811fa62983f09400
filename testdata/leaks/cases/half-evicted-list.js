'use strict';
// A cache of 20 thumbnails keeps a Map and a list in order of use.
const recencyList = { newestEntry: null, oldestEntry: null };
const index = new Map();
let imageNo = 0;

function put(key, value) {
  const entry = { key, value, older: recencyList.newestEntry, newer: null };
  if (entry.older) entry.older.newer = entry;
  else recencyList.oldestEntry = entry;
  recencyList.newestEntry = entry;
  index.set(key, entry);
  if (index.size > 20) index.delete(index.keys().next().value);
}

exports.step = () => put(`image-${++imageNo}`, { width: 64, height: 64 });
