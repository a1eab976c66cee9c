import { existsSync } from 'node:fs';
import { copyFile, readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { UserError } from '../../support/errors';
import { ensureDataFolder } from '../../workspace/data-folder';
import { experimentsFolder, manifestPath } from './manifest';
import type { Results } from './records';
import { readResults, Store } from './store';

/** Puts the shards of one experiment together. A folder may be a shard, or hold several. */
export async function mergeShards(
  root: string,
  folders: readonly string[],
  out?: string,
): Promise<Results> {
  const found = (await Promise.all(folders.map(experimentsIn))).flat();
  const shards = await Promise.all(found.map(readResults));
  const [first] = shards;
  if (!first) throw new UserError('Name the folders of the shards.');
  const stranger = shards.find(({ manifest }) => manifest.id !== first.manifest.id);
  if (stranger) {
    throw new UserError(
      `${first.folder} and ${stranger.folder} are not shards of one experiment: ` +
        'their settings, models or cases differ.',
    );
  }
  if (shards.length === 1 && !first.manifest.shard && out === undefined) return first;

  const folder = resolve(out ?? ensureDataFolder(root, experimentsFolder, first.manifest.id));
  // What an earlier merge put there stays, even if its shards are not named again.
  const earlier = existsSync(manifestPath(folder)) ? [await readResults(folder)] : [];
  const store = await Store.open(folder, { ...first.manifest, shard: undefined });
  for (const shard of [...earlier, ...shards]) {
    if (shard.folder !== folder) await copyTraces(shard.folder, folder);
    for (const unit of shard.units) store.saveUnit(unit);
  }
  return store.close(store.finished.size === first.manifest.units);
}

async function experimentsIn(given: string): Promise<string[]> {
  const folder = resolve(given);
  if (existsSync(manifestPath(folder))) return [folder];
  const children = (await readdir(folder).catch(() => [])).sort().map((n) => join(folder, n));
  const found = children.filter((child) => existsSync(manifestPath(child)));
  if (found.length === 0) throw new UserError(`${given} holds no experiment.`);
  return found;
}

async function copyTraces(from: string, to: string): Promise<void> {
  // Archives drop the empty folder of a shard that had nothing to do.
  const entries = await readdir(join(from, 'traces'), { withFileTypes: true }).catch(() => []);
  for (const { name } of entries.filter((entry) => entry.isFile())) {
    await copyFile(join(from, 'traces', name), join(to, 'traces', name));
  }
}
