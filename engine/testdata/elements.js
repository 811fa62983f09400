const values = [0, -1, 127, 128, 255, 256, 1.5, 2.5, -1.5, 2 ** 31, 2 ** 32 + 5, -(2 ** 31), 1e30, NaN, -0, '7', null];
for (const name of ['Int8', 'Uint8', 'Int16', 'Uint16', 'Int32', 'Uint32', 'Float32', 'Float64']) {
  const size = globalThis[name + 'Array'].BYTES_PER_ELEMENT;
  const array = new globalThis[name + 'Array'](new ArrayBuffer(4 * size), size, 2), view = new DataView(new ArrayBuffer(8));
  for (const v of values) {
    array[1] = array[2] = array[-1] = v;
    view['set' + name](0, v);
    same([array[0], array[1], array[2], array[-1]], [0, view['get' + name](0), undefined, undefined]);
  }
}

const clamped = new Uint8ClampedArray(1);
same([-1, 300, 2.5, 3.5, 7].map(v => (clamped[0] = v, clamped[0])), [0, 255, 2, 4, 7]);

const shrinking = new ArrayBuffer(8, { maxByteLength: 8 }), window = new Uint16Array(shrinking, 2, 3);
window[0] = 9;
shrinking.resize(6);
window[0] = 1;
same(window[0], undefined);
shrinking.resize(8);
same(window[0], 9);

const stack = [];
for (let i = 0; i < 100; i++) same(stack.push({ i }), i + 1);
for (let i = 100; i--;) same([stack.pop().i, stack.length, stack[i]], [i, i, undefined]);
same([[], [1, ,], [1, 2], [3]].map(list => [list.pop(), list.length]), [[undefined, 0], [undefined, 1], [2, 1], [3, 0]]);

const wide = 'Āb'.repeat(10), narrow = 'abcdefghij'.repeat(3);
for (let i = 0; i < 3; i++) {
  same([wide.slice(3), narrow.slice(4), narrow + wide, narrow + narrow].map(s => [s[0], s[1], s.charCodeAt(1), s[99], s.charCodeAt(-1)]),
    [['b', 'Ā', 256, undefined, NaN], ['e', 'f', 102, undefined, NaN], ['a', 'b', 98, undefined, NaN], ['a', 'b', 98, undefined, NaN]]);
}
