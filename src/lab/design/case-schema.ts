import * as z from 'zod';

function wordOrBoolean(truthy: string[], falsy: string[]): z.ZodType<boolean> {
  const word = z.stringbool({
    truthy: [...truthy, 'true', 'yes', '1'],
    falsy: [...falsy, 'false', 'no', '0'],
    error: ({ input }) => `"${String(input)}" is neither ${truthy[0]} nor ${falsy[0]}`,
  });
  return z
    .union([z.boolean(), z.number(), z.string()])
    .transform(String)
    .pipe(z.string().trim().pipe(word));
}

/** A row of a case file, or a case written out in the experiment. */
export const caseSchema = z.strictObject({
  id: z.union([z.string().trim(), z.number()]).transform(String).optional().describe('Its name.'),
  file: z.string().optional().describe('The file that the anchors judge the text as.'),
  text: z.string().optional().describe('The draft. By default, the text of the file.'),
  task: z.string().optional().describe('What the draft should do.'),
  source: z.string().optional().describe('The text that the draft must be true to.'),
  sources: z
    .union([z.string().transform((paths) => paths.split(/[;\n]/)), z.array(z.string())])
    .optional()
    .describe('Files that the draft must be true to.'),
  label: wordOrBoolean(['pass', 'good', 'correct'], ['fail', 'bad', 'faulty', 'incorrect'])
    .optional()
    .describe('pass or fail: whether the draft is right.'),
  author: z.string().trim().optional().describe('The model or person that wrote the draft.'),
  familiar: wordOrBoolean(['yes'], ['no'])
    .optional()
    .describe('Whether it is like the work that the lessons came from.'),
});
export type CaseRow = z.infer<typeof caseSchema>;
