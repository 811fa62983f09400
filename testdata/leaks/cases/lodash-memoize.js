'use strict';
// A search page memoizes its snippets by query.
const _ = require('lodash');

const article = 'the quick brown fox jumps over the lazy dog';
const renderSnippet = _.memoize((query) => ({
  title: _.startCase(query),
  words: _.words(article).map((word) => ({ word, hit: query.includes(word) })),
}));
let searchNo = 0;

exports.step = () => renderSnippet(`lazy fox ${++searchNo}`).title;
