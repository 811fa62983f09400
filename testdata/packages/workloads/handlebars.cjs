// Compiles a template with helpers and a partial, and renders invoices.
const Handlebars = require('handlebars/dist/cjs/handlebars');
const { orders, repeat } = require('../work.cjs');

Handlebars.registerHelper('money', (price, quantity) => (price * quantity).toFixed(2));
Handlebars.registerPartial('line', '<li class="{{#if @first}}first{{/if}}">{{sku}} × {{quantity}} = {{money price quantity}}</li>\n');
const template = `{{#each orders}}<h2>{{id}}: {{#with customer}}{{name}}{{#unless vip}} (regular){{/unless}}{{/with}}</h2>
<ul>{{#each lines}}{{> line}}{{/each}}</ul><p>{{note}}</p>{{else}}None{{/each}}`;
const data = { orders: orders(150) };

repeat(12, () => Handlebars.compile(template)(data));
