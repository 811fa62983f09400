// Parses, shifts, compares and formats dates.
const dayjs = require('dayjs');
const { orders, repeat } = require('../work.cjs');

dayjs.extend(require('dayjs/plugin/utc'));
dayjs.extend(require('dayjs/plugin/relativeTime'));
const today = dayjs.utc('2026-03-01');
const data = orders(200);

repeat(6, () => data.map(({ placed, id }) => {
  const due = dayjs.utc(placed).add(id, 'day').endOf('month');
  return `${due.format('dddd, D MMMM YYYY [at] h:mm A')}; ${today.diff(due, 'week')} weeks; ${due.from(today)}`;
}));
