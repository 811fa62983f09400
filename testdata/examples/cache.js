// Leaks: every new query adds a page of results to the cache, and nothing ever takes one out.
const pagesByQuery = new Map();

class Page {
  constructor(query) {
    this.hits = Array.from({ length: 20 }, (_, rank) => `${query}, result ${rank}`);
  }
}

function search(query) {
  if (!pagesByQuery.has(query)) {
    pagesByQuery.set(query, new Page(query));
  }
  return pagesByQuery.get(query);
}

let order = 0;
exports.step = function lookUpAnOrder() {
  search(`order ${++order}`);
};
