// plan(seed) returns a script that calls one built-in with awkward arguments. Some of them call spoil when they
// are converted, which shrinks, empties or detaches the others.
const prelude = `var values = [];
function spoil() {
  for (var i = 0, v; i < values.length; i++) {
    if (!(v = values[i]) || typeof v !== 'object') continue;
    try {
      if ((v.buffer ?? v) instanceof ArrayBuffer) (v = v.buffer ?? v).resizable ? v.resize(1) : v.transfer();
      else v instanceof Map || v instanceof Set ? v.clear() : v.length = 1;
    } catch {}
  }
  return [{}, 'garbage' + i].length;
}
`;

const families = {
  Array: ['[3, , "a", {}, [[1]], 2.5]', 'Array(40).fill("x")', '({ length: 2 ** 53 - 1 })', 'Array(2 ** 32 - 1)',
    'Object.freeze([2, 1])', '[{ toString: spoil }, { toString: spoil }, 1]', '(function () { return arguments })(1, 2)'],
  String: ['""', '"a,b$&$1 c".repeat(3)', '"é😀\\ud800 ß".repeat(4).slice(3)', '"ab".repeat(2 ** 27)', '"%E0%a"', '"[{}]"'],
  RegExp: ['/(a)|(?<n>)/gd', '/./uy', '/$/m', 'Object.assign(/a/g, { lastIndex: { valueOf: spoil } })',
    'Object.assign(/a/g, { exec: () => ({ 0: "", length: 2 ** 53, index: 1e9 }) })'],
  Int8Array: ['new Uint8Array(9)', 'new Float64Array(new ArrayBuffer(64, { maxByteLength: 128 }), 8)', 'new BigInt64Array(5)'],
  ArrayBuffer: ['new ArrayBuffer(16)', 'new ArrayBuffer(16, { maxByteLength: 64 })'],
  DataView: ['new DataView(new ArrayBuffer(16, { maxByteLength: 64 }), 2)'],
  Map: ['new Map([[1, {}], ["k", 2]])'],
  Set: ['new Set([1, {}, "k"])', '({ size: 1, has: spoil, keys: () => [1, {}].values().filter(spoil) })'],
  WeakMap: ['new WeakMap'],
  Iterator: ['[1, {}, 3].values()', '(function* () { for (;;) yield [spoil()] })()', '"a😀".matchAll(/./g).drop(1)'],
  Date: ['new Date(8.64e15)', 'new Date(NaN)'],
  Promise: ['Promise.resolve({})', 'new Promise(spoil)'],
  Number: ['0', '-1', '1', '3', '36', '0.5', 'NaN', '-Infinity', '2 ** 31', '2 ** 32', '2 ** 53', '1e308', '({ valueOf: spoil })'],
  BigInt: ['-5n', '2n ** 200n'],
  Function: ['spoil', 'spoil', '((a, b) => [b, {}])', '(class extends Array {})', 'new Proxy(spoil, {})'],
  Object: ['undefined', 'null', 'true', 'Symbol()', '({ get a() { return spoil() }, b: {} })', 'new Proxy([1, 2], {})',
    'new Proxy({}, { has: spoil })', 'new String("boxed")'],
};
const common = [...Object.values(families).flat(), ...families.Number, ...families.Function];

const builtins = [];
function collect(path, receivers) {
  const holder = eval(path) ?? {};
  for (const key of Reflect.ownKeys(holder)) {
    const descriptor = Object.getOwnPropertyDescriptor(holder, key), name = key.description ?? JSON.stringify(key);
    for (const field of ['value', 'get', 'set']) {
      if (typeof descriptor[field] === 'function' && descriptor[field].toString().includes('[native code]')) {
        builtins.push({ source: `Object.getOwnPropertyDescriptor(${path}, ${name}).${field}`, receivers });
      }
    }
  }
}
collect('globalThis', common);
for (const name of Object.getOwnPropertyNames(globalThis)) {
  const path = name === 'Int8Array' ? 'Int8Array.__proto__' : name;
  if (Object(globalThis[name]) === globalThis[name] && /^[A-Z]/.test(name) && !/\d(Clamped)?Array$/.test(path)) {
    collect(path, [name]);
    collect(path + '.prototype', families[name] ?? common);
  }
}

function plan(seed) {
  const pick = list => list[((seed = Math.imul(seed ^ seed >>> 15, 0x2c1b3c6d) + 0x9e3779b9) >>> 8) % list.length];
  pick(common);
  const { source, receivers } = pick(builtins);
  const values = [pick(pick([receivers, receivers, receivers, common]))];
  for (let n = pick([0, 1, 1, 2, 2, 3]); n > 0; n--) values.push(pick(common));
  const call = receivers === common && pick([true, false]) ? `construct(${source}` : `apply(${source}, values[0]`;
  return `${prelude}values = [${values.join(', ')}]; Reflect.${call}, values.slice(1))`;
}
