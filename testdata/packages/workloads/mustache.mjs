// Parses a template and renders invoices.
import Mustache from 'mustache';
import { orders, repeat } from '../work.cjs';

const template = `{{#orders}}<h2>{{id}}: {{customer.name}}{{^customer.vip}} (regular){{/customer.vip}}</h2>
<ul>{{#lines}}{{> line}}{{/lines}}</ul><p>{{note}}</p>{{/orders}}`;
const view = { orders: orders(200), cost() { return (this.price * this.quantity).toFixed(2); } };

repeat(25, () => {
  Mustache.clearCache();
  return Mustache.render(template, view, { line: '<li>{{sku}} × {{quantity}} = {{cost}}</li>\n' });
});
