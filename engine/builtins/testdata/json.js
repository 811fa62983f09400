const text = '{"a":[1,-0.5,1e+21,"é\\n\\ud800😀",null],"2":{"__proto__":true}}';
same(JSON.stringify(JSON.parse(text)), '{"2":{"__proto__":true},"a":[1,-0.5,1e+21,"é\\n\\ud800😀",null]}');
same(JSON.parse('[1,{"b":2},-0]', (k, v) => (k === 'b' ? undefined : v === 1 ? [v] : v)), [[1], {}, -0]);
same(JSON.stringify({ a: [], b: [{}], f() {}, d: new Date(0) }, null, 1), '{\n "a": [],\n "b": [\n  {}\n ],\n "d": "1970-01-01T00:00:00.000Z"\n}');
same(JSON.stringify({ a: 1, b: { a: new Number(2), c: 3 } }, ['b', 'a']), '{"b":{"a":2},"a":1}');
for (const bad of ['', '[1,]', '{"a"}', '01', '1.', '"\t"', '"\\x"', 'nul', '1 1']) throws(SyntaxError, () => JSON.parse(bad));
const loop = {};
loop.next = [loop];
throws(TypeError, () => JSON.stringify(loop));
