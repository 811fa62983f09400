// Parses, validates and executes a query against a schema.
const { buildSchema, graphqlSync } = require('graphql');
const { orders, repeat } = require('../work.cjs');

const schema = buildSchema(`
  type Customer { name: String! email: String! vip: Boolean! }
  type Line { sku: ID! quantity: Int! price: Float! }
  type Order { id: ID! status: String! customer: Customer! lines: [Line!]! }
  type Query { orders(status: String!, first: Int = 40): [Order!]! }`);
const data = orders(200);
const rootValue = { orders: ({ status, first }) => data.filter((order) => order.status === status).slice(0, first) };
const source = `
  query Orders($status: String!) { orders(status: $status) { id ...Buyer lines { sku quantity cost: price } } }
  fragment Buyer on Order { customer { name vip email @skip(if: true) } }`;

repeat(20, () => [
  graphqlSync({ schema, source, rootValue, variableValues: { status: 'paid' } }),
  graphqlSync({ schema, source: '{ orders { custmer } }' }),
]);
