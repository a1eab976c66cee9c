import * as z from 'zod';
import { patternSchema } from '../../support/user-pattern';
import { filePatternsSchema, projectPathSchema } from './tools';

const patternRuleSchema = z.union([
  patternSchema,
  z.strictObject({
    pattern: patternSchema.describe('A regular expression. ^ and $ match at each line.'),
    ignoreCase: z.boolean().optional().describe('Match capitals and small letters alike.'),
    message: z.string().optional().describe('What to tell the writer when the rule is broken.'),
  }),
]);
export type PatternRule = z.infer<typeof patternRuleSchema>;

const boundsSchema = z
  .strictObject({
    min: z.int().min(0).optional().describe('The least that passes.'),
    max: z.int().min(0).optional().describe('The most that passes.'),
  })
  .refine(({ min = 0, max = Infinity }) => min <= max, 'min is above max');

const excludedItemSchema = z.union([
  z.string().trim().min(1),
  z.strictObject({
    text: z.string().trim().min(1).describe('The item, or a summary of it.'),
    name: z.string().optional().describe('What findings call it.'),
    terms: z.array(z.string()).optional().describe('Words that together give the item away.'),
    numbers: z.array(z.number()).optional().describe('Its numbers, if the text leaves them out.'),
  }),
]);
export type ExcludedItem = z.infer<typeof excludedItemSchema>;

/** What a text must satisfy. Other files, such as an experiment, can embed this. */
export const ruleSetSchema = z.strictObject({
  schema: z
    .union([projectPathSchema, z.record(z.string(), z.unknown())])
    .optional()
    .describe('A JSON Schema that the text must satisfy, or the path of one.'),
  required: z.array(patternRuleSchema).optional().describe('Patterns that must each occur.'),
  forbidden: z.array(patternRuleSchema).optional().describe('Patterns that must not occur.'),
  length: z
    .strictObject({
      words: boundsSchema.optional().describe('Bounds on the number of words.'),
      characters: boundsSchema.optional().describe('Bounds on the number of characters.'),
      lines: boundsSchema.optional().describe('Bounds on the number of lines.'),
    })
    .optional()
    .describe('Bounds on the length of the text.'),
  exclude: z
    .array(excludedItemSchema)
    .optional()
    .describe('Items that must not be copied, even reworded or with other numbers.'),
  excludeFrom: z
    .array(projectPathSchema)
    .optional()
    .describe('Files that list more such items: JSON, JSON Lines, YAML or text.'),
});
export type RuleSet = z.infer<typeof ruleSetSchema>;

const fileRulesSchema = ruleSetSchema.extend({
  files: filePatternsSchema.describe('Globs of the files that these rules apply to.'),
  guard: z
    .boolean()
    .optional()
    .describe('A guard never grants a pass. By default, rules are a guard on program source.'),
});

export const ruleSettings = {
  rules: z.array(fileRulesSchema).default([]).describe('Rules for open-ended work, by file.'),
};
