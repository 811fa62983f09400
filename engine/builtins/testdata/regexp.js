same('2027-01'.replace(/(?<y>\d+)-(\d+)/, '$2/$<y>'), '01/2027');
same('a1b22'.replace(/(\d)(\d)?/g, (...all) => JSON.stringify(all.slice(0, 4))), 'a["1","1",null,1]b["22","2","2",3]');
same('a, b;c'.split(/([,;])\s*/), ['a', ',', 'b', ';', 'c']);
same('😀x'.match(/(?:)/gu).length, 3);
same([...'a1b2'.matchAll(/[a-z](\d)/dg)].map((m) => m.indices[1]), [[1, 2], [3, 4]]);
same(/(b)(c)/.test('abcd') && [RegExp.$2, RegExp.leftContext], ['c', 'a']);
same(String(new RegExp('/[/]\n', 'yg')), '/\\/[/]\\n/gy');
throws(SyntaxError, () => new RegExp('(?>a)'));

// A tokenizer works on ever shorter slices of one string, which share its converted text.
let rest = 'word 😀 12 '.repeat(8), tokens = '';
for (let m; (m = /^(?:\w+|.)/u.exec(rest)); rest = rest.slice(m[0].length)) tokens += m[0].length;
same(tokens, '412121'.repeat(8));
same(/^\ude00/u.test(('😀' + 'x'.repeat(99)).slice(1)), true);

// A subclass takes the general steps, which must agree with the fast ones.
class Slow extends RegExp {}
for (const [source, flags] of [['a*', 'g'], ['(a)|b', ''], ['', 'gu'], ['\\b', 'g'], ['.', 'gy'], ['$', 'gm']]) {
  for (const text of ['', 'baab\n😀a']) {
    const results = (Class) => ['match', 'search', 'split'].map((name) => text[name](new Class(source, flags)))
      .concat(text.replace(new Class(source, flags), '<$1$&>'));
    same(results(RegExp), results(Slow));
  }
}
