// Writes orders as YAML and reads them back.
import { dump, load } from 'js-yaml';
import { orders, repeat } from '../work.cjs';

const data = orders(100);
repeat(6, () => {
  const text = dump(data);
  return text + JSON.stringify(load(text));
});
