// What the workloads share: seeded data, and a loop that prints what each round made.
let seed = 1;
const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
const pick = (items) => items[random(items.length)];
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

const words = 'heap root edge scope closure timer cache node weak young old mark sweep café naïve 東京 <b> R&D'.split(' ');
const sentence = (length) => times(length, () => pick(words)).join(' ');

const orders = (count) => times(count, (id) => ({
  id,
  status: pick(['new', 'paid', 'shipped', 'returned']),
  placed: new Date(Date.UTC(2020 + random(6), random(12), 1 + random(28), random(24), random(60))).toISOString(),
  customer: { name: sentence(2), email: `user${random(500)}@example.com`, vip: random(5) === 0 },
  lines: times(1 + random(4), () => ({ sku: `SKU-${1000 + random(200)}`, quantity: 1 + random(9), price: random(20000) / 100 })),
  note: sentence(8),
}));

// Runs a job as often as the script's argument says, or else `rounds` times. Prints all of the first result,
// so that a difference can be read, and the length and end of the others.
function repeat(rounds, job) {
  for (let round = 0; round < Number(process.argv[2] ?? rounds); round++) {
    const result = job(round);
    const text = typeof result === 'string' ? result : JSON.stringify(result, null, 1);
    console.log(round === 0 ? text : `${text.length} ${JSON.stringify(text.slice(-60))}`);
  }
}

module.exports = { random, pick, times, sentence, orders, repeat };
