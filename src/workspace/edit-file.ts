import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf, UserError } from '../support/errors';
import { replaceFile } from './replace-file';
import { decodeText, encodeText, plainUtf8, readBytes, type TextFile } from './text-file';

/** Reads a file that will be written back. One that does not exist yet starts as `text`. */
export async function readOrStartFile(path: string, text = ''): Promise<TextFile> {
  if (!existsSync(path)) return { text, encoding: plainUtf8 };
  const bytes = await readBytes(path);
  const file = await decodeText(bytes, path);
  // Every byte that the encoding has no character for reads as this one.
  const mayBeLossy = file.text.includes('\uFFFD');
  if (mayBeLossy && !bytes.equals(await encodeText(file.text, file.encoding))) {
    throw new UserError(
      `${path} is not valid UTF-8, UTF-16 or Windows-1252, so writing it would damage it. ` +
        'Save it as UTF-8 first.',
    );
  }
  return file;
}

/** All at once or not at all, so that neither a kill nor a full disk can leave half a file. */
export async function writeTextFile(path: string, { text, encoding }: TextFile): Promise<void> {
  const bytes = await encodeText(text, encoding);
  try {
    await mkdir(dirname(path), { recursive: true });
    replaceFile(path, bytes);
  } catch (cause) {
    throw new UserError(`Cannot write ${path}, which is unchanged: ${messageOf(cause)}`, { cause });
  }
}
