const log = [];
outer: for (const a of [1, 2]) {
  for (const b of (function* () { try { yield 1; yield 2; } finally { log.push('closed'); } })()) {
    try { if (a === 1) continue outer; break outer; } finally { log.push([a, b]); }
  }
}
same(log, [[1, 1], 'closed', [2, 1], 'closed']);

const closures = [];
for (let i = 0; i < 3; i++) closures.push(() => i++);
same(closures.map(f => f() + f()), [1, 3, 5]);

function* echo(first, { scale = 2 } = {}, ...rest) { let got = yield* rest; for (;;) got = yield [first, got * scale]; }
const echoes = echo('a', undefined, 7);
same([echoes.next().value, echoes.next().value, echoes.next(4).value, echoes.return(1)], [7, ['a', NaN], ['a', 8], { value: 1, done: true }]);

function aliased(a, b) { arguments[0] = 'set'; b = 'too'; return [a, ...arguments]; }
same([aliased(1, 2, 3), aliased()], [['set', 'set', 'too', 3], [undefined]]);

function scoped(x) { eval('var y = x + 1'); with ({ x: 10 }) return [x, y, typeof z]; }
same(scoped(1), [10, 2, 'undefined']);
throws(ReferenceError, () => { early; let early; });

class Shape { static #count = 0; constructor(sides) { this.sides = sides; Shape.#count++; } static get count() { return Shape.#count; } describe() { return `${this.sides} sides`; } }
class Square extends Shape { #name() { return 'square'; } constructor() { super(4); } describe() { return `${this.#name()}, ${super.describe()}`; } }
same([1, 2, 3].map(() => new Square().describe() + Shape.count), ['square, 4 sides1', 'square, 4 sides2', 'square, 4 sides3']);

const { first, nested: [, second = 'fallback', ...others], ...remaining } = { first: 1, nested: new Set([1, undefined, 3]), last: 4 };
same([first, second, others, remaining, remaining?.none?.[0] ?? 'none'], [1, 'fallback', [3], { last: 4 }, 'none']);

(async () => {
  const seen = [];
  async function* slowly() { try { yield await 1; yield Promise.resolve({ two: 2 }); await Promise.reject(3); } finally { seen.push('done'); } }
  try { for await (const v of slowly()) seen.push(v); } catch (e) { seen.push(e); }
  same(seen, [1, { two: 2 }, 'done', 3]);
})();
