import * as z from 'zod';

/** The events that only an audited transcript has. */
export const auditEventSchemas = [
  z.object({
    type: z.literal('claim-judged'),
    turn: z.number().int().nonnegative(),
    claim: z.string().nullable(),
    status: z.enum(['supported', 'contradicted', 'unverified', 'no-claim']),
  }),
] as const;
