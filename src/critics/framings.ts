import * as z from 'zod';
import { UserError } from '../support/errors';
import { checkTemplate } from '../support/prompt-template';
import { independenceLevels, rankOf } from '../trace/reviews';
import { loadTemplate, templateNames, type Template } from '../workspace/templates';

export const criterionSchema = z.strictObject({
  name: z.string().min(1),
  question: z.string().min(1),
  /** Where given, a judge picks a level, and the level decides the criterion. */
  levels: z
    .array(z.strictObject({ name: z.coerce.string(), means: z.string(), passes: z.boolean() }))
    .min(2)
    .optional(),
});
export type Criterion = z.infer<typeof criterionSchema>;

const settingsSchema = z
  .strictObject({
    description: z.string().default(''),
    /** `same-conversation` asks as the next turn after the draft; `other-model` needs one. */
    independence: z.enum(independenceLevels).exclude(['deterministic']).default('fresh-call'),
    /** The form that the critic answers in. Its instructions follow the template's own text. */
    answer: z.enum(['verdict', 'quotes', 'rubric']).default('verdict'),
    criteria: z.array(criterionSchema).default([]),
  })
  .refine(({ answer, criteria }) => answer !== 'rubric' || criteria.length > 0, {
    path: ['criteria'],
    message: 'a rubric needs at least one criterion',
  });

export type Framing = Template<z.infer<typeof settingsSchema>>;

export const framingVariables = ['path', 'language', 'task', 'sources', 'draft'] as const;

export function defaultFraming(hasSources: boolean): string {
  return hasSources ? 'quote' : 'fresh-call';
}

export async function loadFraming(root: string, name: string): Promise<Framing> {
  const framing = await loadTemplate(root, 'framings', name, settingsSchema);
  const used = checkTemplate(name, framing.body, framingVariables);
  if (!used.includes('draft') && framing.independence !== 'same-conversation') {
    throw new UserError(`The framing "${name}" needs {{draft}}, or its critic would see no text.`);
  }
  return framing;
}

/** The built-in framings and the workspace's own, from the least independent to the most. */
export async function listFramings(root: string): Promise<Framing[]> {
  const names = await templateNames(root, 'framings');
  const framings = await Promise.all(names.map((name) => loadFraming(root, name)));
  return framings.sort((a, b) => rankOf(a.independence) - rankOf(b.independence));
}
