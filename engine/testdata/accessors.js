// Each case runs several times, so that it meets the miss of its cache and then the hit.
for (let i = 0; i < 3; i++) {
  class Box {
    #v = 1;
    get value() { return this.#v; }
    set value(v) { this.#v = [v][0] * 2; return 'dropped'; }
    get method() { return function (x) { return [this, x].length + this.value; }; }
  }
  for (const box of [new Box(), new Box(), new Box()]) {
    const key = 'value';
    same([box.value = 5, box.value, box[key], box.method(1)], [5, 10, 10, 12]);
  }
}

const failing = { get x() { throw new RangeError('x'); }, set x(v) { throw v; } };
for (let i = 0; i < 3; i++) {
  const kept = [i];
  try { failing.x; } catch (e) { same([e.message, kept], ['x', [i]]); }
  try { failing.x = kept; } catch (e) { same(e, [i]); }
}

const odd = Object.defineProperties({}, {
  counted: { get() { return arguments.length; }, set(...rest) { this.rest = rest; } },
  generator: { get: function* () { yield new.target; } },
  bound: { get: function () { return this; }.bind('text') },
  missing: { get: undefined, set: undefined },
});
for (let i = 0; i < 3; i++) {
  odd.counted = i;
  same([odd.counted, odd.rest, [...odd.generator], `${odd.bound}`, odd.missing, new Map([[1, 2]]).size], [0, [i], [undefined], 'text', undefined, 1]);
}

class Parent { get who() { return this.name; } set field(v) { throw new Error('a field is defined, not set'); } }
class Child extends Parent { name = 'child'; field = 1; get who() { return super.who; } }
for (let i = 0; i < 3; i++) same([new Child().who, new Child().field], ['child', 1]);
