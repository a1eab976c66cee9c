import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { ancestorsOf } from '../../workspace/project';
import type { Installation } from './compiler';

const manifestSchema = z.object({ version: z.string(), bin: z.object({ tsc: z.string() }) });

/** The TypeScript that Node would find from beside a tsconfig file. None of its code is loaded. */
export function findInstallation(root: string, config: string): Installation | undefined {
  const manifestPath = ancestorsOf(dirname(join(root, config)))
    .map((folder) => join(folder, 'node_modules', 'typescript', 'package.json'))
    .find((path) => existsSync(path));
  if (!manifestPath) return undefined;
  const manifest = manifestSchema.safeParse(JSON.parse(readFileSync(manifestPath, 'utf8')));
  if (!manifest.success) return undefined;
  const folder = realpathSync(dirname(manifestPath));
  return { folder, version: manifest.data.version, tsc: join(folder, manifest.data.bin.tsc) };
}

/** From version 7 on the compiler is a native program, with no stable interface to load. */
export function isNative({ version }: Installation): boolean {
  return parseInt(version, 10) >= 7;
}
