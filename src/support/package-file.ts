import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

function findPackageRoot(folder: string): string {
  if (existsSync(join(folder, 'package.json'))) return folder;
  if (dirname(folder) === folder) throw new Error('Falsepass cannot find its own files.');
  return findPackageRoot(dirname(folder));
}

/** The path of a file that ships with Falsepass, whether this code runs from source or bundled. */
export function packageFile(...segments: readonly string[]): string {
  return join(findPackageRoot(dirname(fileURLToPath(import.meta.url))), ...segments);
}
