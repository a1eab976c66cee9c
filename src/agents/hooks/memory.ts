import { readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf } from '../../support/errors';
import { hashOf } from '../../support/hash';
import { dataPath, ensureDataFolder } from '../../workspace/data-folder';

const folderName = 'hooks';
const keptMs = 7 * 24 * 60 * 60 * 1000;

/**
 * Says whether this is the first block of a turn, even where two copies of the hook run at once.
 * In a project that cannot be written to, the agent's own loop guard is all there is.
 */
export async function isFirstBlock(root: string, turnKey: readonly string[]): Promise<boolean> {
  try {
    const folder = ensureDataFolder(root, folderName);
    await writeFile(join(folder, `blocked-${hashOf(...turnKey)}`), '', { flag: 'wx' });
    await forgetOld(folder);
    return true;
  } catch (error) {
    return codeOf(error) !== 'EEXIST';
  }
}

export async function keepClosing(root: string, session: string, text: string): Promise<void> {
  await writeFile(join(ensureDataFolder(root, folderName), `closing-${hashOf(session)}`), text);
}

export async function takeClosing(root: string, session: string): Promise<string | undefined> {
  const path = dataPath(root, folderName, `closing-${hashOf(session)}`);
  const text = await readFile(path, 'utf8').catch(() => undefined);
  if (text !== undefined) await rm(path, { force: true });
  return text;
}

async function forgetOld(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const path = join(folder, name);
    if (Date.now() - (await stat(path)).mtimeMs > keptMs) await rm(path, { force: true });
  }
}
