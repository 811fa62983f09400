// Changes observable orders, and logs what a reaction to a computed total sees.
const { autorun, makeAutoObservable, toJS } = require('mobx');
const { orders, random, repeat } = require('../work.cjs');

class Shop {
  orders = orders(40);
  constructor() { makeAutoObservable(this); }
  get revenue() {
    return this.orders.filter((order) => order.status === 'paid').flatMap((order) => order.lines.slice())
      .reduce((sum, line) => sum + line.price * line.quantity, 0);
  }
  toggle(i) { this.orders[i].status = this.orders[i].status === 'paid' ? 'returned' : 'paid'; }
}

repeat(6, () => {
  const shop = new Shop();
  const seen = [];
  const stop = autorun(() => seen.push(shop.revenue.toFixed(2)));
  for (let i = 0; i < 60; i++) shop.toggle(random(40));
  stop();
  return { seen, orders: toJS(shop.orders) };
});
