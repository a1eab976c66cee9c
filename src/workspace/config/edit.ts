import { join } from 'node:path';
import { applyEdits, modify, type JSONPath } from 'jsonc-parser';
import { readOrStartFile, writeTextFile } from '../edit-file';
import { configFileName } from './config';

/** Sets one field of `falsepass.json` and leaves the rest untouched. An index of -1 appends. */
export async function setConfigField(root: string, field: JSONPath, value: unknown): Promise<void> {
  const path = join(root, configFileName);
  const { text, encoding } = await readOrStartFile(path, '{}\n');
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length };
  const edits = modify(text, field, value, { formattingOptions });
  await writeTextFile(path, { text: applyEdits(text, edits), encoding });
}
