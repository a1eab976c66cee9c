import * as z from 'zod';

export const lessonSettings = {
  lessons: z
    .strictObject({
      enabled: z.boolean().default(true).describe('Whether runs teach lessons and use them.'),
      confirmAfter: z
        .int()
        .min(2)
        .default(4)
        .describe('On how many different inputs a failure must recur to be confirmed.'),
      similarity: z
        .number()
        .min(0)
        .max(1)
        .default(0.6)
        .describe('The share of words that two failures of one category need in common.'),
      fadeAfterDays: z
        .number()
        .positive()
        .default(90)
        .describe('A lesson that has neither recurred nor been used for this long fades.'),
      maxTokens: z.int().min(0).default(200).describe('The room for lessons in one prompt.'),
    })
    .prefault({})
    .describe('What Falsepass learns from failures that recur.'),
};
