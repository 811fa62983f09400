function* naturals() { for (let n = 0; ; n++) yield { n }; }
same(naturals().drop(1).filter((x) => x.n % 2).flatMap((x) => [x.n, [x.n]]).take(4).toArray(), [1, [1], 3, [3]]);
same(naturals().map((x) => [x.n]).find((x) => x[0] > 2), [3]);
same(Iterator.from('abc').reduce((all, c) => [all, c]), [['a', 'b'], 'c']);
const a = new Set([1, 2, 3]), b = new Set([4, 3]);
same([a.union(b), a.intersection(b), a.difference(b), a.symmetricDifference(b)].map((s) => [...s]), [[1, 2, 3, 4], [3], [1, 2], [1, 2, 4]]);
same([a.isSubsetOf(b), a.isSupersetOf(new Set([1])), a.isDisjointFrom(b)], [false, true, false]);
same(RegExp.escape('a.b-c\n'), '\\x61\\.b\\x2dc\\n');
same(Math.f16round(1.337), 1.3369140625);
Promise.try((x) => [x], 1).then((v) => same(v, [1]));
