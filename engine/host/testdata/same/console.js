const util = require('util');
Error.stackTraceLimit = 0;
class Point { constructor() { this.x = 1; this.y = { z: [1, { deep: { deeper: 1 } }] }; } }
class Special extends Error {}
class List extends Array {}
const cycle = { name: 'cycle' };
cycle.self = [cycle];
const rejected = Promise.reject(3);
rejected.catch(() => {});
for (const value of [
  -0, 1n, 'text', ["it's", 'a "b"', 'a\nb\x01\ud800', `'"`], Symbol('s'), null, undefined, [], {}, [1, , , 4, ,], new Point(), cycle,
  Object.create(null), Object.assign(Object.create(null), { a: 1 }), { 'a-b': 1, get g() { return 1; }, set s(v) {} },
  function named() {}, () => {}, async function* both() {}, Point, List, Object.assign(() => {}, { extra: 1 }), List.of(1, 2),
  new Map([[{ a: 1 }, new Set([1, 'b'])]]), new Map(), new WeakSet(), new Map([[1, 2]]).entries(), new Set([1]).values(),
  new Date(0), new Date(NaN), /a/gi, new Number(1), new String('ab'), Promise.resolve({ a: 1 }), new Promise(() => {}), rejected,
  new Uint8Array(3), new Float64Array([1.5]), Buffer.from('hello'), new Proxy({ a: 1 }, {}), (function () { return arguments; })(1),
  new Error('plain'), new Special('mine'), Object.assign(new TypeError('coded'), { code: 'E' }), new Error('outer', { cause: 'why' }),
  { error: new Error('inner') }, Array.from({ length: 30 }, (_, i) => i * i), Array.from({ length: 120 }, (_, i) => i),
  Array.from({ length: 27 }, (_, i) => 'word'.slice(i % 4) + i), Array.from({ length: 8 }, (_, id) => ({ id })),
  { text: 'long line '.repeat(9) + '\nand more', list: [[1, [2, [3, [4]]]]] }, { a: { b: { c: {} } } }, Object.assign([1], { key: 2 }),
  { first: 'a'.repeat(30), second: 'b'.repeat(30), third: 3 }, { [Symbol.for('nodejs.util.inspect.custom')]: () => 'custom' },
  new (class { get [Symbol.toStringTag]() { return 'Tag'; } })(), (function* () {})(), Math, new AbortController(), new EventTarget(),
]) console.log(value);
console.log('%s|%d|%i|%f|%j|%O|%c|%%|%x', 'a', '12', 3.9, '1.5', { a: 1 }, [1], 'css', 'extra', { b: 2 });
console.log('%s %s %s %s', { a: { b: 1 } }, { toString: () => 'own' }, 1n);
console.log();
console.group('group');
console.log('two\nlines', { a: 1 });
console.groupEnd();
console.count(); console.count(); console.count('other');
console.dir({ a: { b: { c: { d: 1 } } } }, { depth: null });
console.log(util.inspect({ b: 1, a: [1] }, { sorted: true, compact: false }), util.inspect('q'), util.inspect([[1]], { depth: 0 }));

const revocable = Proxy.revocable({}, {});
const aroundRevoked = new Proxy(revocable.proxy, {});
revocable.revoke();
console.log(new Proxy(new Proxy([1], {}), {}), revocable.proxy, aroundRevoked);
