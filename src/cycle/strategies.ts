import * as z from 'zod';
import { checkTemplate } from '../support/prompt-template';
import { loadTemplate, templateNames, type Template } from '../workspace/templates';

const settingsSchema = z
  .strictObject({
    description: z.string().default(''),
    /** `inline` asks for one line in the retry's own reply; `separate` costs a call of its own. */
    reflection: z.enum(['none', 'inline', 'separate']).default('none'),
    reflectionPrompt: z.string().default(''),
    /** How many of the latest reflections `{{notes}}` holds. */
    memory: z.int().positive().default(3),
  })
  .refine(({ reflection, reflectionPrompt }) => reflection !== 'separate' || reflectionPrompt, {
    path: ['reflectionPrompt'],
    message: 'a separate reflection needs its question',
  });

export type Strategy = Template<z.infer<typeof settingsSchema>>;

export const strategyVariables = ['problems', 'reflection', 'notes'] as const;

export const defaultStrategy = 'findings-and-reflections';

export async function loadStrategy(root: string, name: string): Promise<Strategy> {
  const strategy = await loadTemplate(root, 'strategies', name, settingsSchema);
  checkTemplate(name, strategy.body, strategyVariables);
  return strategy;
}

/** The built-in strategies and the workspace's own. */
export async function listStrategies(root: string): Promise<Strategy[]> {
  const names = await templateNames(root, 'strategies');
  return Promise.all(names.map((name) => loadStrategy(root, name)));
}

/** A strategy that never mentions the problems must not get them by a side door. */
export function showsProblems({ body }: Strategy): boolean {
  return /\{\{[{&]? *problems *\}\}/.test(body);
}
