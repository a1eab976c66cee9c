import * as z from 'zod';
import { flagSchema } from '../cells';

/** A row of a case file, or a case written out in the experiment. */
export const caseSchema = z.strictObject({
  id: z.union([z.string().trim(), z.number()]).transform(String).optional().describe('Its name.'),
  file: z.string().trim().optional().describe('The file that the anchors judge the text as.'),
  text: z.string().optional().describe('The draft. By default, the text of the file.'),
  task: z.string().optional().describe('What the draft should do.'),
  source: z.string().optional().describe('The text that the draft must be true to.'),
  sources: z
    .union([z.string().transform((paths) => paths.split(/[;\n]/)), z.array(z.string())])
    .optional()
    .describe('Files that the draft must be true to.'),
  label: flagSchema('pass nor fail')
    .optional()
    .describe('pass or fail: whether the draft is right.'),
  author: z.string().trim().optional().describe('The model or person that wrote the draft.'),
  familiar: flagSchema('yes nor no')
    .optional()
    .describe('Whether it is like the work that the lessons came from.'),
});
export type CaseRow = z.infer<typeof caseSchema>;
