import { join } from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import { withField } from '../../support/jsonc';
import { readOrStartFile, writeTextFile } from '../edit-file';
import { configFileName } from './config';

/** Sets one field of `falsepass.json` and leaves the rest untouched. An index of -1 appends. */
export async function setConfigField(root: string, field: JSONPath, value: unknown): Promise<void> {
  const path = join(root, configFileName);
  const { text, encoding } = await readOrStartFile(path, '{}\n');
  await writeTextFile(path, { text: withField(text, field, value), encoding });
}
