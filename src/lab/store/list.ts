import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { dataPath } from '../../workspace/data-folder';
import { experimentsFolder, readManifest } from './manifest';

export interface StoredExperiment {
  id: string;
  title: string;
  startedAt: number;
  models: string[];
  folder: string;
  complete: boolean;
}

/** Newest first. It reads no results, and passes over what it cannot read. */
export async function listExperiments(root: string): Promise<StoredExperiment[]> {
  const parent = dataPath(root, experimentsFolder);
  const found: StoredExperiment[] = [];
  for (const id of await readdir(parent).catch(() => [])) {
    const folder = join(parent, id);
    const manifest = await readManifest(folder).catch(() => undefined);
    if (!manifest) continue;
    const { title, startedAt, complete } = manifest;
    const models = manifest.models.map(({ name }) => name);
    found.push({ id, title, startedAt, models, folder, complete });
  }
  return found.sort((a, b) => b.startedAt - a.startedAt);
}
