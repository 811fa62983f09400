// Compiles a JSON Schema to a function, and validates orders with it.
const Ajv = require('ajv');
const { orders, repeat } = require('../work.cjs');

const record = (properties) => ({ type: 'object', properties, required: Object.keys(properties), additionalProperties: false });
const schema = {
  ...record({
    id: { type: 'integer', minimum: 0 },
    status: { enum: ['new', 'paid', 'shipped'] },
    placed: { type: 'string', pattern: '^\\d{4}-\\d\\d-\\d\\dT' },
    customer: record({ name: { type: 'string', minLength: 7 }, email: { type: 'string' }, vip: { type: 'boolean' } }),
    lines: { type: 'array', items: { $ref: '#/$defs/line' }, minItems: 1 },
    note: { anyOf: [{ type: 'null' }, { type: 'string', maxLength: 48 }] },
  }),
  $defs: { line: record({ sku: { type: 'string' }, quantity: { type: 'integer', maximum: 8 }, price: { type: 'number' } }) },
};
const data = orders(300);

repeat(8, () => {
  const validate = new Ajv({ allErrors: true }).compile(schema);
  return data.map((order) => validate(order) || validate.errors.map((error) => `${error.instancePath} ${error.message}`));
});
