// Renders a page of components, with hooks and a context, to HTML.
const { createContext, createElement: h, memo, useContext, useId, useMemo, useState } = require('react');
const { renderToString } = require('react-dom/server');
const { orders, repeat } = require('../work.cjs');

const Currency = createContext('$');
const Line = memo(({ sku, price, quantity }) => h('tr', null,
  h('td', { className: 'sku' }, sku),
  h('td', { style: { textAlign: 'right', paddingLeft: quantity } }, useContext(Currency), price.toFixed(2))));

function Order({ order }) {
  const [open] = useState(order.status === 'new');
  const total = useMemo(() => order.lines.reduce((sum, line) => sum + line.price, 0), [order]);
  return h('details', { open, id: useId(), 'data-status': order.status },
    h('summary', { title: order.note }, order.customer.name, ' owes ', total.toFixed(2)),
    h('input', { type: 'checkbox', defaultChecked: order.customer.vip }),
    h('table', null, h('tbody', null, order.lines.map((line, key) => h(Line, { key, ...line })))));
}

const data = orders(120);
repeat(12, () => renderToString(h(Currency.Provider, { value: '€' }, data.map((order) => h(Order, { key: order.id, order })))));
