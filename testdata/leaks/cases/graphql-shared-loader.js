'use strict';
// A GraphQL API makes its DataLoader once, not once for each request.
const { buildSchema, graphql } = require('graphql');
const DataLoader = require('dataloader');

const schema = buildSchema('type Author { name: String } type Post { author: Author } type Query { feed(page: Int): [Post] }');
const authorLoader = new DataLoader(async (ids) => ids.map((id) => ({ id, name: `Author ${id}` })));
const rootValue = {
  feed: ({ page }) => [0, 1, 2].map((i) => ({ author: () => authorLoader.load(page * 3 + i) })),
};
let page = 0;

exports.step = async function query() {
  const { errors } = await graphql({ schema, rootValue, source: `{ feed(page: ${++page}) { author { name } } }` });
  if (errors) throw errors[0];
};
