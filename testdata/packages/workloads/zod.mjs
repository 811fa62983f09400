// Builds a schema, and parses orders with it.
import { z } from 'zod';
import { orders, repeat } from '../work.cjs';

const data = orders(200);
repeat(8, () => {
  const Order = z.object({
    id: z.number().int().nonnegative(),
    status: z.enum(['new', 'paid', 'shipped']),
    placed: z.iso.datetime().transform((text) => new Date(text).getUTCFullYear()),
    customer: z.object({ name: z.string().trim().min(7), email: z.email(), vip: z.boolean().default(false) }),
    lines: z.array(z.object({ sku: z.string().regex(/^SKU-\d+$/), quantity: z.number().max(8) })).nonempty(),
    note: z.union([z.null(), z.string().refine((note) => !note.startsWith('<b>'), 'starts with markup')]),
  });
  return data.map((order) => {
    const result = Order.safeParse(order);
    return result.success ? result.data : result.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`);
  });
});
