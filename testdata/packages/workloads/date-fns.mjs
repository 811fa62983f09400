// Parses, shifts, compares and formats dates, with a package of some 300 ES modules.
import { addBusinessDays, differenceInCalendarDays, eachWeekOfInterval, format, formatDistance, parse, parseISO } from 'date-fns';
import { orders, repeat } from '../work.cjs';

const today = parse('1 March 2026', 'd MMMM yyyy', 0);
const data = orders(200);

repeat(6, () => data.map(({ placed, id }) => {
  const start = parseISO(placed.slice(0, 16));
  const end = addBusinessDays(start, id % 40);
  const weeks = eachWeekOfInterval({ start, end }).length;
  return `${format(end, "EEEE, do MMMM yyyy 'at' p, 'week' I")}; ${differenceInCalendarDays(today, end)} days; ${weeks}; ${formatDistance(end, today)}`;
}));
