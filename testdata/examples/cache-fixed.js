// The fix for cache.js: past 20 pages, the oldest goes.
const pagesByQuery = new Map();

class Page {
  constructor(query) {
    this.hits = Array.from({ length: 20 }, (_, rank) => `${query}, result ${rank}`);
  }
}

function search(query) {
  if (!pagesByQuery.has(query)) {
    pagesByQuery.set(query, new Page(query));
    if (pagesByQuery.size > 20) pagesByQuery.delete(pagesByQuery.keys().next().value);
  }
  return pagesByQuery.get(query);
}

let order = 0;
exports.step = function lookUpAnOrder() {
  search(`order ${++order}`);
};
