// Computes roots, logarithms and compound interest to 60 digits.
import Decimal from 'decimal.js';
import { repeat, times } from '../work.cjs';

Decimal.set({ precision: 60 });
repeat(5, (round) => times(20, (i) => {
  const rate = new Decimal(i + round + 1).div(1200).plus(1);
  return `${rate.pow(360).times('1999.99').toFixed(20)} ${rate.sqrt()} ${rate.ln()}`;
}));
