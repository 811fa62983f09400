'use strict';
// A GraphQL API makes a DataLoader for each request.
const { buildSchema, graphql } = require('graphql');
const DataLoader = require('dataloader');

const schema = buildSchema('type Author { name: String } type Post { author: Author } type Query { feed(page: Int): [Post] }');
const rootValue = {
  feed: ({ page }, { authorLoader }) => [0, 1, 2].map((i) => ({ author: () => authorLoader.load(page * 3 + i) })),
};
let page = 0;

exports.step = async function query() {
  const contextValue = { authorLoader: new DataLoader(async (ids) => ids.map((id) => ({ id, name: `Author ${id}` }))) };
  const source = `{ feed(page: ${++page}) { author { name } } }`;
  const { errors } = await graphql({ schema, rootValue, contextValue, source });
  if (errors) throw errors[0];
};
