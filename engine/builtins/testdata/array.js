const boxes = (n) => Array.from({ length: n }, (_, i) => ({ i: (i * 7) % n }));
same(boxes(10).filter((b) => [b.i].length && b.i % 2).map((b) => ({ j: b.i })).reduce((all, b) => [...all, b.j], []), [7, 1, 5, 9, 3]);
same(boxes(20).sort((a, b) => [a.i % 3][0] - b.i % 3).map((b) => b.i).join(), '0,15,9,3,18,12,6,7,1,16,10,4,19,13,14,8,2,17,11,5');
same(boxes(5).findLast((b) => ({ ...b }).i < 2), { i: 1 });
same([3, undefined, , 10, 2].sort(), [10, 2, 3, undefined, undefined]);
same([1, [2, [3, [4]]]].flat(2), [1, 2, 3, [4]]);
same([1, 2].flatMap((x) => [[x], { x }]), [[1], { x: 1 }, [2], { x: 2 }]);
same([NaN].includes(NaN) && [NaN].indexOf(NaN), -1);
same(Array.from(new Set('abca'), (c, i) => c + i), ['a0', 'b1', 'c2']);
same(Object.groupBy([1, 2, 3], (n) => (n % 2 ? 'odd' : 'even')), { odd: [1, 3], even: [2] });

const cyclic = [1];
cyclic.push(cyclic, 2);
same(String(cyclic), '1,,2');

class Stack extends Array {}
same(Stack.of(1, 2).concat(3).slice(1) instanceof Stack, true);

// The fast paths for dense arrays must agree with the general steps, which a proxy forces.
let seed = 1;
const random = (n) => (seed = (seed * 48271) % 2147483647) % n;
const methods = ['push', 'pop', 'shift', 'unshift', 'splice', 'slice', 'concat', 'fill', 'reverse', 'copyWithin', 'sort', 'indexOf', 'includes'];
const fast = [1, , 3], slow = [1, , 3];
for (let round = 0; round < 150; round++) {
  const name = methods[random(methods.length)];
  const args = name === 'sort' ? [] : Array.from({ length: random(5) }, () => random(12) - 4);
  same([name, fast[name](...args), Object.entries(fast)], [name, new Proxy(slow, {})[name](...args), Object.entries(slow)]);
}
