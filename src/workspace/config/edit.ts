import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { applyEdits, modify, type JSONPath } from 'jsonc-parser';
import writeFileAtomic from 'write-file-atomic';
import { encodeText, readTextFile, type TextFile } from '../text-file';
import { configFileName } from './config';

const newFile: TextFile = { text: '{}\n', encoding: { name: 'utf8', bom: false } };

/** Sets one field of `falsepass.json` and leaves the rest untouched. An index of -1 appends. */
export async function setConfigField(root: string, field: JSONPath, value: unknown): Promise<void> {
  const path = join(root, configFileName);
  const { text, encoding } = existsSync(path) ? await readTextFile(path) : newFile;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length };
  const edits = modify(text, field, value, { formattingOptions });
  await writeFileAtomic(path, await encodeText(applyEdits(text, edits), encoding));
}
