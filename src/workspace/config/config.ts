import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import * as z from 'zod';
import { describeIssues, UserError } from '../../support/errors';
import { LineIndex } from '../../support/text';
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

/** Comments and trailing commas are allowed, as in `tsconfig.json`. */
export function parseConfig(text: string): Config {
  const errors: ParseError[] = [];
  const json: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = new LineIndex(text).lineAt(error.offset);
    const problem = printParseErrorCode(error.error);
    throw new UserError(`${configFileName}, line ${line}: not valid JSON (${problem}).`);
  }
  const config = configSchema.safeParse(json === undefined ? {} : json);
  if (!config.success) throw new UserError(`${configFileName}: ${describeIssues(config.error)}.`);
  return config.data;
}
