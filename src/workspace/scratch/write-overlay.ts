import { existsSync } from 'node:fs';
import { lstat, mkdir, readFile, realpath, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { UserError } from '../../support/errors';
import type { Overlay } from '../overlay';
import { ancestorsOf, isInside } from '../project';
import { detectEncoding, encodeText } from '../text-file';
import { removeTree } from './folder';

/** Writes a state into the copy, and nowhere else. Returns the paths that it wrote. */
export async function writeOverlay(
  root: string,
  overlay: Overlay,
  relocate: (name: string, text: string) => string,
): Promise<string[]> {
  const written: string[] = [];
  // Deletions go first, because a file may give way to a folder of the same name.
  const files = [...overlay].sort(([, a], [, b]) => Number(a !== null) - Number(b !== null));
  for (const [name, text] of files) {
    const path = await placeOf(root, name);
    if (text === null) await removeTree(path);
    else written.push(await write(root, path, relocate(name, text)));
  }
  return written;
}

/** The path with the links among its folders resolved. */
async function placeOf(root: string, name: string): Promise<string> {
  const path = resolve(root, name);
  const folder = ancestorsOf(dirname(path)).find((ancestor) => existsSync(ancestor)) ?? root;
  const place = join(await realpath(folder), relative(folder, path));
  if (place === root || !isInside(root, path) || !isInside(root, place)) {
    throw new UserError(`${name} lies outside the project's scratch copy, so it was not written.`);
  }
  return place;
}

/** A link within the copy is followed, as an editor's save would; one that leaves it is replaced. */
async function write(root: string, place: string, text: string): Promise<string> {
  const real = await realpath(place).catch(() => place);
  const path = real !== root && isInside(root, real) ? real : place;
  const old = await lstat(path).catch(() => undefined);
  const content = old?.isFile() ? await inEncodingOf(path, text) : text;
  await removeTree(path);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content, { flag: 'wx', mode: old?.isFile() ? old.mode : undefined });
  return path;
}

async function inEncodingOf(path: string, text: string): Promise<Buffer | string> {
  const encoding = detectEncoding(await readFile(path));
  if (encoding.name === 'utf8' && !encoding.bom) return text;
  return encodeText(text, encoding).catch(() => text);
}
