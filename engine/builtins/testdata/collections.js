const map = new Map([[NaN, 'a'], [-0, 'b'], ['k'.repeat(20), 'c']]);
same([map.get(NaN), map.get(0), map.get('k'.repeat(19) + 'k'), [...map.keys()][1]], ['a', 'b', 'c', 0]);

const set = new Set([1, 2, 3]), seen = [];
set.forEach((n) => { seen.push({ n }); set.delete(n); if (n < 20) set.add(n * 4); });
same(seen.map((s) => s.n), [1, 2, 3, 4, 8, 12, 16, 32, 48, 64]);

const key = {}, weak = new WeakMap([[key, [1]]]), registry = new FinalizationRegistry(() => {});
same([weak.get(key), new WeakRef(key).deref() === key], [[1], true]);
throws(TypeError, () => new WeakSet().add(Symbol.for('registered')));
for (let i = 0; i < 5; i++) registry.register(weak, i, key);
same([registry.unregister(key), registry.unregister(key)], [true, false]);

const floats = Float64Array.from([2, NaN, 0, -0, -1], (x) => [x][0]);
same([...floats.sort()], [-1, -0, 0, 2, NaN]);
const bytes = new Uint8Array(8).map((_, i) => [i][0]);
new Uint16Array(bytes.buffer, 0, 2).set(bytes.subarray(1, 3));
same([...bytes.filter((b) => ({ b }).b)], [1, 2, 4, 5, 6, 7]);
same(new DataView(bytes.buffer).getUint16(4), 0x405);

const log = [];
const spy = new Proxy({ a: 1 }, new Proxy({}, { get: (_, trap) => (...args) => (log.push(trap), Reflect[trap](...args)) }));
Object.assign({}, spy);
same(log, ['ownKeys', 'getOwnPropertyDescriptor', 'get']);
throws(TypeError, () => new Proxy(Object.freeze({ a: 1 }), { get: () => 2 }).a);

const day = new Date(Date.UTC(2024, 1, 29));
day.setUTCFullYear(2025);
same([day.toISOString(), day.getUTCDay(), new Date('nonsense').getTime()], ['2025-03-01T00:00:00.000Z', 6, NaN]);

// A Map as a cache that evicts its oldest entry, against a list.
const recent = new Map(), order = [];
for (let i = 0, seed = 1; i < 400; i++) {
  const used = (seed = seed * 48271 % 2147483647) % 30;
  if (recent.delete(used)) order.splice(order.indexOf(used), 1);
  recent.set(used, i);
  order.push(used);
  if (recent.size > 12) recent.delete(recent.keys().next().value), order.shift();
  same([...recent.keys()], order);
}
