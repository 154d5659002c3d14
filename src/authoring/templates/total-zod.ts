import { Decimal } from 'decimal.js';
import { z } from 'zod';

import type { Context, Result } from './webskill.js';

export const inputSchema = z.object({
  numbers: z.array(z.number()).min(1).describe('The numbers to add up.'),
  decimals: z.int().min(0).max(20).default(2).describe('The places to show after the point.'),
});

type Input = z.infer<typeof inputSchema>;

/** Adds up a list of numbers, without rounding errors. */
export async function run({ numbers, decimals }: Input, _context: Context): Promise<Result> {
  return { content: [{ type: 'text', text: Decimal.sum(...numbers).toFixed(decimals) }] };
}
