// Runs random accesses at a few sites, while prototypes, attributes and shapes change under
// them, and returns a line for each. The result must not depend on what the sites have cached.
(function (seed, rounds, collect) {
  const random = n => (seed = seed * 48271 % 2147483647) % n;
  const pick = list => list[random(list.length)];
  const symbol = Symbol('s');
  const names = ['a', 'b', 'c', 'length'];
  const keys = [...names, symbol, 0, 1, 2, 'len' + 'gth'.slice(0), 'filler' + 1, -1, 1.5];
  const lines = [];
  let serial = 0;

  class Base {
    #own = serial++;
    static read(o) { return o.#own; }
    static write(o, v) { return o.#own = v; }
    b() { return 'Base.b'; }
  }
  class Derived extends Base {
    c = serial++;
    b() { return super.b?.() + super.a; }
  }
  function Plain(v) { this.a = v; this.b = v; }

  const method = () => { const id = serial++; return function (x) { return `${id}:${typeof this}:${show(x)}`; }; };
  const fresh = () => pick([() => serial++, () => serial++ + 0.5, () => 'text' + serial++, () => undefined, () => -300, method])();
  const proxy = new Proxy({ a: 1 }, {});
  // A ring of prototypes would never end, and only a proxy can close one.
  const inheritsFromProxy = o => o !== null && (o === proxy || inheritsFromProxy(Object.getPrototypeOf(o)));
  const makers = [
    () => ({}), () => ({ a: fresh() }), () => ({ a: fresh(), b: fresh() }), () => ({ b: fresh(), a: fresh() }),
    () => Object.create(null), () => Object.create(Object(pick(objects) ?? {})),
    () => new Base(), () => new Derived(), () => new Plain(fresh()), () => [fresh(), , fresh()], () => [], method,
    () => new (pick([Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array]))(2),
    () => proxy, () => new Map([[0, 1]]), () => (function () { return arguments; })(fresh(), fresh()),
    () => 'string', () => 'a rope of two parts: ' + serial, () => '\u0100 wide, and long enough to slice'.slice(random(3)), () => 7,
  ];
  const objects = [{}];
  while (objects.length < 6) objects.push(pick(makers)());
  const show = v => objects.includes(v) ? '#' + objects.indexOf(v) : Object(v) === v ? typeof v : Object.is(v, -0) ? '-0' : String(v);

  // Each text is compiled once, so its site sees object after object.
  const sites = [];
  for (const mode of ['', '"use strict";']) {
    const add = text => sites.push(new Function('o', 'k', 'v', 'Base', 'Plain', mode + text));
    for (const name of names) {
      for (const text of ['o.$', 'o.$(v)', 'o.$ = v', 'o.$ += 1', '$', '$ = v']) add('return ' + text.replace('$', name));
    }
    for (const text of [
      'o[k]', 'o[k] = v', 'o[k] += 1', 'o[k] <= k', 'k in o', 'o instanceof Plain', 'o instanceof Base', 'Base.read(o)', 'Base.write(o, v)',
      'new Plain(v).a', '({ a: v, b: k }).b', '[].push.call(o, v)', 'o.push(v)', 'o.pop()', 'o.charCodeAt(k)', 'o.size',
      'o.hasOwnProperty(k)', 'o.b.call(o, v)', 'o.b.apply(o, [v])', 'o.b.bind(o)(v)', 'o.get(k)', 'o.has(k)',
      'Math.floor(v)', 'Math.abs(v)', 'Math.max(k, v)', 'Math.min(k, v)', 'Math.sqrt(v)', 'Math.imul(k, v)', 'Array.isArray(o)',
    ]) add('return ' + text);
    add('let all = ""; for (const key in o) all += key; return all');
    add('let n = 0; for (const item of o) if (++n > 5) break; return n');
  }

  const holders = [Object.prototype, Array.prototype, String.prototype, Base.prototype, Derived.prototype, globalThis];
  const victim = () => random(3) ? pick(objects) : random(2) ? Object.getPrototypeOf(pick(objects)) : pick(holders);
  // The harness has arrays and descriptors of its own, which inherited indexes and lengths would disturb.
  const keyFor = o => objects.includes(o) ? pick(keys) : pick(['a', 'b', 'c', symbol]);
  const flags = () => ({ enumerable: !random(2), configurable: !!random(8) });
  const changes = [
    () => { objects[random(objects.length)] = pick(makers)(); },
    () => { objects[random(objects.length)] = pick(makers)(); },
    o => { o[keyFor(o)] = fresh(); },
    o => { delete o[keyFor(o)]; },
    o => { Object.defineProperty(o, keyFor(o), { value: fresh(), writable: !!random(3), ...flags() }); },
    o => { Object.defineProperty(o, keyFor(o), { get: pick([method(), undefined]), set: pick([v => { lines.push('set ' + show(v)); }, undefined]), ...flags() }); },
    () => { const o = pick(objects), p = pick([null, Base.prototype, ...objects]); if (o !== proxy && !inheritsFromProxy(p)) Object.setPrototypeOf(o, p); },
    () => { pick([Object.freeze, Object.seal, Object.preventExtensions])(pick(objects)); },
    () => { const o = pick(objects); for (let i = pick([5, 40, 200]); i--;) o['filler' + i] = i; },
    () => { Plain.prototype = pick(objects); },
    () => { Object.defineProperty(Plain, Symbol.hasInstance, { value: pick([() => true, undefined]), configurable: true }); },
    () => { if (!random(4)) collect(); },
  ];

  const attempt = action => { try { return show(action()); } catch (e) { return e.name; } };
  const hot = Array.from({ length: 12 }, () => random(sites.length));
  while (rounds--) {
    if (!random(6)) lines.push('change ' + attempt(() => pick(changes)(victim())));
    const site = pick(hot), o = pick(objects), k = pick(keys);
    for (let i = 0; i < 2; i++) lines.push(`site ${site} on ${show(o)}: ` + attempt(() => sites[site](o, k, fresh(), Base, Plain)));
  }
  return lines.join('\n');
})
