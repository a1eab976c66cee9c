import * as vscode from 'vscode';
import * as z from 'zod';
import { describeIssues, UserError } from '../../support/errors';

/** The provider of the models that the editor itself offers, such as Copilot's. */
export const editorProvider = 'editor';

const choiceSchema = z.object({
  /** `editor`, or the id of a preset. */
  provider: z.string(),
  model: z.string(),
  baseUrl: z.string().optional(),
  contextTokens: z.int().positive().optional(),
});
export type Choice = z.infer<typeof choiceSchema>;

const choicesSchema = z.object({
  model: choiceSchema.nullish(),
  critic: z.union([z.enum(['same', 'off']), choiceSchema]).default('same'),
  judges: z.array(choiceSchema).default([]),
});
export type Choices = z.infer<typeof choicesSchema>;

/** Reads the user's own settings alone, so that no workspace can say where a prompt goes. */
export function readChoices(): Choices {
  const settings = vscode.workspace.getConfiguration('falsepass');
  const values = choicesSchema
    .keyof()
    .options.map((key) => [key, settings.inspect(key)?.globalValue]);
  const choices = choicesSchema.safeParse(Object.fromEntries(values));
  if (choices.success) return choices.data;
  throw new UserError(
    `The Falsepass model settings are not valid (${describeIssues(choices.error)}). ` +
      'Correct them, or run "Falsepass: Choose a Model".',
  );
}

export async function saveChoice<Key extends keyof Choices>(
  key: Key,
  value: Choices[Key],
): Promise<void> {
  const settings = vscode.workspace.getConfiguration('falsepass');
  await settings.update(key, value, vscode.ConfigurationTarget.Global);
}
