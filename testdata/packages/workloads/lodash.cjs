// Copies, merges, groups, sorts and compares orders.
const _ = require('lodash');
const { orders, repeat } = require('../work.cjs');

const data = orders(300);
const label = _.template('<%- name %>: <%= total.toFixed(2) %>');

repeat(10, () => {
  const copy = _.cloneDeep(data).map((order) => _.merge(order, { customer: { slug: _.kebabCase(order.customer.name) } }));
  return {
    same: _.isEqual(data, copy.map((order) => _.omit(order, 'customer.slug'))),
    best: _(copy).groupBy('customer.slug').map((group, name) => ({ name, total: _.sumBy(_.flatMap(group, 'lines'), 'price') }))
      .orderBy(['total', 'name'], ['desc', 'asc']).take(40).map(label).value(),
    skus: _.chunk(_.uniq(_.flatMap(copy, (order) => _.map(order.lines, 'sku'))).sort(), 12).map(String),
  };
});
