import * as z from 'zod';

const globs = z.union([z.string().min(1), z.array(z.string().min(1))]);

export const groundingSettings = {
  sources: z
    .record(z.string().min(1), globs)
    .optional()
    .describe(
      'The sources that documents are checked against. Each key is a glob of documents and each ' +
        'value one or more globs of sources, relative to the project root. In a value, ${name} ' +
        'is the document’s file name without its extension and ${folder} is its folder.',
    ),
  grounding: z
    .strictObject({
      off: z
        .array(z.enum(['dates', 'numbers', 'names', 'quotes', 'links', 'fields', 'wording']))
        .optional()
        .describe('Grounding anchors that do not run.'),
      allow: z
        .array(z.string().min(1))
        .optional()
        .describe('Names, figures and dates that need no source, spelled as the text has them.'),
      dateOrder: z
        .enum(['day-first', 'month-first'])
        .optional()
        .describe('How to read a date such as 03/04/2021. Without it, both readings are kept.'),
    })
    .optional()
    .describe('How prose is checked against its sources.'),
};
