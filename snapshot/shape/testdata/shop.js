// Objects of known layouts, for Node and for the built-in engine.
class A { constructor() { this.x = 1; } }
function B() { this.x = 1; }
class Order { constructor(id) { this.id = id; this.total = id * 2; } }
class Session { constructor(id) { this.token = `t${id}`; this.user = id; this.expires = 0; } }
class Config {
  #secret = 1;
  constructor() {
    Object.defineProperty(this, 'port', { value: this.#secret, enumerable: true });
    Object.defineProperty(this, 'url', { get: () => 'url', configurable: true });
  }
}
const makeModel = () => class Model { constructor() { this.name = 'm'; } };
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

function order(id) {
  const made = new Order(id);
  if (id % 10 < 6) { made.coupon = 'c'; made.note = 'n'; } else if (id % 10 < 9) { made.note = 'n'; made.coupon = 'c'; }
  return made;
}
function session(id) {
  const made = new Session(id);
  if (id % 4 === 0) delete made.token;
  return made;
}
function point(i) {
  const made = i % 3 ? { east: i, north: i } : { north: i, east: i };
  if (i % 30 === 1) made.label = 'l';
  return made;
}
function ticket(i) {
  const made = { draft: true, seat: i, gate: 'g' };
  delete made.draft;
  return made;
}

const one = (o) => o.x;
const four = (o) => o.x;
const five = (o) => o.x;
const store = (o) => { o.x = 2; };
const call = (f) => f();
// The last two hidden classes are garbage by the time of the snapshot.
const layouts = () => [new A(), new B(), { x: 1 }, Object.assign({}, { x: 1, y: 2 }), Object.assign({}, { x: 1, z: 2 })];
for (let i = 0; i < 100; i++) {
  layouts().slice(0, 1).forEach(one);
  layouts().slice(0, 4).forEach(four);
  layouts().forEach(five);
  layouts().slice(0, 2).forEach(store);
  [layouts, makeModel].forEach(call);
}

globalThis.kept = {
  simple: layouts().slice(0, 3),
  orders: times(1000, order),
  sessions: times(200, session),
  points: times(300, point),
  tickets: times(40, ticket),
  models: times(5, () => new (makeModel())()),
  config: new Config(),
  frozen: [new B(), Object.freeze(new B())],
  byUser: times(90, (i) => ({ [`user${i % 30}@example.com`]: i })),
  functions: [one, four, five, store, call, order, session, point, ticket, layouts, Config],
};
