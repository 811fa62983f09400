// Parses a module of 150 classes and functions, and counts the nodes of its tree.
import { parse } from 'acorn';
import { random, repeat, sentence, times } from '../work.cjs';

const source = times(150, (i) => `
/** ${sentence(10)} */
export class Store${i} extends Base {
  #items = new Map();
  static async *load({ id, limit = ${random(99)}, ...rest }, signal) {
    for await (const [key, value] of fetchAll(\`/items/\${id}?limit=\${limit}\`, { signal, ...rest })) {
      if (/^[a-z]+\\d{2,}$/iu.test(key) && value?.size > 0x${random(999)}) yield { key, value, label: '${sentence(3)}' };
    }
  }
}
function total${i}(rows) { try { return rows.reduce((sum, { price }) => sum + price * 1.2e0, 0); } catch { return null; } }`).join('\n');

function count(node, counts) {
  if (node.type) counts[node.type] = (counts[node.type] ?? 0) + 1;
  for (const child of Object.values(node)) if (child && typeof child === 'object') count(child, counts);
  return counts;
}

repeat(4, () => {
  const tree = parse(source, { ecmaVersion: 2024, sourceType: 'module', locations: true });
  return { counts: count(tree, {}), last: tree.body.at(-1) };
});
