same([[7, 3], [-7, 3], [-6, 3], [7, 0], [2 ** 40 + 1, 7], [2 ** 70, 7], [7.5, 2], [-0, 1]].map(([a, b]) => a % b), [1, -1, -0, NaN, 3, 2, 1.5, -0]);

same([2 ** 31 - 1, 0.5, '1', -1].map(v => ++v), [2 ** 31, 1.5, 2, 0]);

same([1, 1.5, -1.5, -0, 2 ** 31 + 0.5, NaN, '2.5'].map(v => Math.floor(v)), [1, 1, -2, -0, 2 ** 31, NaN, 2]);
same([[1, 2], [2, 1], [-1, 1], [0, -0], [1, NaN]].map(([a, b]) => [Math.min(a, b), Math.max(a, b)]), [[1, 2], [1, 2], [-1, 1], [-0, 0], [NaN, NaN]]);

for (let length = 1; length < 12; length++) {
  const text = last => [...'x'.repeat(length - 1), last].join('');
  same([text('a') === text('a'), text('a') === text('b'), text('a') != text('a'), text('a') !== text('b')], [true, false, false, true]);
}

function classify(v, other) {
  switch (v) {
    case 9: case 1: return 'a';
    case -3: return 'b';
    default: return 'none';
    case 0: case 4: case 1: case 100: return 'c';
    case other(): return 'other';
    case 5: case 6: case 7: case 8: case 2: return 'd';
  }
}
same([9, 1, -3, -0, 100, 5, 2, 8, 3, 1.5, NaN, '1', 1n, undefined, 0.5 + 3.5].map(v => classify(v, () => 5)),
  ['a', 'a', 'b', 'c', 'c', 'other', 'd', 'd', 'none', 'none', 'none', 'none', 'none', 'none', 'c']);
