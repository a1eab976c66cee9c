import * as z from 'zod';

export const historySettings = {
  history: z
    .strictObject({
      keepDays: z.number().positive().optional().describe('Delete runs older than this.'),
      keepRuns: z.int().positive().optional().describe('Delete all but this many newest runs.'),
    })
    .prefault({})
    .describe('Retention. By default every run is kept, and a labelled or pinned one always is.'),
};

export function hasRetention({
  keepDays,
  keepRuns,
}: z.infer<typeof historySettings.history>): boolean {
  return keepDays !== undefined || keepRuns !== undefined;
}
