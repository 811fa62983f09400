'use strict';
// Every basket has a total that depends on one shared exchange rate.
const { computed, observable } = require('mobx');

const exchangeRate = observable.box(1.1);
let basketNo = 0;

exports.step = function priceBasket() {
  const lines = observable([{ price: ++basketNo, quantity: 2 }, { price: 5, quantity: 1 }]);
  const total = computed(
    () => lines.reduce((sum, line) => sum + line.price * line.quantity, 0) * exchangeRate.get(),
    { keepAlive: true },
  );
  return total.get();
};
