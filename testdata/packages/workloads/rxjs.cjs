// Pushes orders through a pipeline of operators.
const { Subject, bufferCount, distinctUntilChanged, filter, from, groupBy, map, mergeMap, scan, takeLast } = require('rxjs');
const { orders, repeat } = require('../work.cjs');

const data = orders(1000);
repeat(10, () => {
  const source = new Subject();
  const seen = [];
  source.pipe(
    filter((order) => order.status !== 'returned'),
    groupBy((order) => order.status),
    mergeMap((group) => group.pipe(
      mergeMap((order) => from(order.lines)),
      map((line) => Math.round(line.price * line.quantity)),
      scan((sum, cost) => sum + cost, 0),
      distinctUntilChanged(),
      bufferCount(5),
      takeLast(10),
      map((totals) => `${group.key} ${totals}`),
    )),
  ).subscribe((line) => seen.push(line));
  data.forEach((order) => source.next(order));
  source.complete();
  return seen;
});
