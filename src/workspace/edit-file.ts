import { existsSync, statSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { messageOf, UserError } from '../support/errors';
import { encodeText, readTextFile, type TextFile } from './text-file';

/** A file that does not exist yet starts as `text`, in UTF-8. */
export async function readOrStartFile(path: string, text = ''): Promise<TextFile> {
  return existsSync(path) ? readTextFile(path) : { text, encoding: { name: 'utf8', bom: false } };
}

/** All at once or not at all, so that neither a kill nor a full disk can leave half a file. */
export async function writeTextFile(path: string, { text, encoding }: TextFile): Promise<void> {
  const bytes = await encodeText(text, encoding);
  try {
    await mkdir(dirname(path), { recursive: true });
    // Renaming a file over a pipe or a device would destroy it.
    const isSpecial = statSync(path, { throwIfNoEntry: false })?.isFile() === false;
    await (isSpecial ? writeFile(path, bytes) : writeFileAtomic(path, bytes));
  } catch (cause) {
    throw new UserError(`Cannot write ${path}, which is unchanged: ${messageOf(cause)}`, { cause });
  }
}
