import * as z from 'zod';

export const cycleSettings = {
  cycle: z
    .strictObject({
      maxAttempts: z.int().min(0).optional().describe('Attempts generated after attempt 0.'),
      maxTokens: z.int().positive().optional().describe('Tokens that one run may spend.'),
      maxSeconds: z.number().positive().optional().describe('Seconds that one run may take.'),
      framing: z.string().optional().describe('How the critic is asked.'),
      strategy: z.string().optional().describe('What a retry is told.'),
    })
    .prefault({})
    .describe('Defaults for the generate, critique and retry cycle.'),
};
