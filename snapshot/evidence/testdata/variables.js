// Each variable is named for what the analysis must conclude: dead… or live….
// A dead one is mentioned by a closure that is gone by the time of the snapshot.
const kept = (globalThis.kept = []);
const value = () => ({ payload: new Array(100).fill(0) });
const never = (globalThis.never = new Promise(() => {}));

function sharedScope() {
  const deadShared = value(), liveShared = value();
  const measure = () => deadShared.payload.length;
  measure();
  return function reader() { return liveShared; };
}

function readByNestedFunction() {
  const liveNested = value();
  return () => () => () => liveNested;
}

function readByOneOfTwo() {
  const liveOneOfTwo = value(), liveOther = value();
  return [() => liveOther, () => liveOneOfTwo];
}

function directEval() {
  const liveEval = value();
  return (code) => eval(code);
}

function madeByEval() {
  const liveInEvalCode = value();
  return eval('() => liveInEval' + 'Code');
}

function indirectEval() {
  const deadIndirect = value(), liveCode = value();
  (() => deadIndirect)();
  return () => (0, eval)(liveCode);
}

function withStatement(object) {
  const liveWith = value();
  with (object) return () => liveWith;
}

function* suspended() {
  const liveGenerator = value();
  (() => liveGenerator)();
  { const liveInBlock = value(); kept.push(() => kept); (() => liveInBlock)(); yield; yield liveInBlock; }
  yield liveGenerator;
}

function aroundGenerator() {
  const deadAroundGenerator = value(), liveAroundGenerator = value();
  (() => deadAroundGenerator)();
  return (function* () { yield; yield liveAroundGenerator; })();
}

async function awaiting(liveParameter) {
  kept.push(() => kept);
  (() => liveParameter)();
  await never;
  return liveParameter;
}

function classMembers() {
  const liveField = value(), livePrivateMethod = value(), liveArrowField = value(), deadBesideClass = value();
  (() => deadBesideClass)();
  return class {
    static count = 0; static { this.count++; }
    ['field'] = liveField;
    arrow = () => liveArrowField;
    #hidden() { return livePrivateMethod; }
    show() { return this.#hidden(); }
  };
}

function shadowedInside() {
  const deadShadowed = value(), liveAnchor = value();
  (() => deadShadowed)();
  return (deadShadowed) => [deadShadowed, liveAnchor];
}

function shadowedBetween() {
  const namesake = value(); // dead
  (() => namesake)();
  return (() => { const namesake = value(); return () => namesake; })();
}

function inBlocks(count) {
  const readers = [];
  for (const deadInLoop of [value()]) { (() => deadInLoop)(); readers.push(() => readers); }
  try { throw value(); } catch (liveCaught) { readers.push(() => liveCaught); }
  if (count) {
    const limit = 10;
    const deadInBlock = value();
    (() => deadInBlock)();
    readers.push(() => limit);
  }
  { // V8 does not show which of these two has the one edge.
    const small = count, liveAfterInteger = value();
    (() => small)();
    readers.push(() => liveAfterInteger);
  }
  return readers;
}

function aliasedByArguments(liveAliased) {
  return arguments;
}

function heads() {
  const liveDefault = value(), liveGetter = value(), liveAsync = value(), liveBare = value(), liveComputed = value();
  return [(x = liveDefault) => x, { get x() { return liveGetter; }, ['a(']() { return liveComputed; } },
    '😀é', async (x) => liveAsync, async x => y => liveBare];
}

class Widget {
  constructor(liveHandler) {
    this.payload = value(); // `this` is dead
    (() => this)();
    kept.push(() => liveHandler);
  }
}

class Child extends Object {
  method() { this.payload = value(); return () => super.toString(); }
}

kept.push(sharedScope(), readByNestedFunction(), readByOneOfTwo(), directEval(), madeByEval(), indirectEval(),
  withStatement({}), classMembers(), shadowedInside(), shadowedBetween(), aliasedByArguments(value()), heads(),
  new Child().method(), inBlocks(1));
for (const generator of [suspended(), aroundGenerator()]) { generator.next(); kept.push(generator); }
awaiting(value());
new Widget(value());
