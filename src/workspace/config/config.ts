import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { describeIssues, UserError } from '../../support/errors';
import { readJsonc } from '../../support/jsonc';
import { readTextFile } from '../text-file';
import { cycleSettings } from './cycle';
import { groundingSettings } from './grounding';
import { historySettings } from './history';
import { integritySettings } from './integrity';
import { lessonSettings } from './lessons';
import { ruleSettings } from './rules';
import { testSettings } from './tests';
import { toolSettings } from './tools';

export const configFileName = 'falsepass.json';
const configFormat = 1;

/** It names no server and holds no key, so a cloned project cannot send a key anywhere. */
export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  format: z
    .number()
    .int()
    .max(configFormat, 'this file is for a newer Falsepass; update Falsepass to use it')
    .optional()
    .describe('The version of this file’s format.'),
  ...cycleSettings,
  ...testSettings,
  ...toolSettings,
  ...integritySettings,
  ...groundingSettings,
  ...ruleSettings,
  ...lessonSettings,
  ...historySettings,
});
export type Config = z.infer<typeof configSchema>;

export async function loadConfig(root: string): Promise<Config> {
  const path = join(root, configFileName);
  return parseConfig(existsSync(path) ? (await readTextFile(path)).text : '');
}

export function parseConfig(text: string): Config {
  const { value = {}, error } = readJsonc(text);
  if (error) {
    throw new UserError(
      `${configFileName}, line ${error.line}: not valid JSON (${error.problem}).`,
    );
  }
  const config = configSchema.safeParse(value);
  if (!config.success) throw new UserError(`${configFileName}: ${describeIssues(config.error)}.`);
  return config.data;
}
