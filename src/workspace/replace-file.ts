import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  chownSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';

/**
 * Writes a file all at once or not at all, keeping its mode and any link to it.
 * `write-file-atomic` will not do: it ignores a short write, which a full disk gives.
 */
export function replaceFile(path: string, data: string | Uint8Array): void {
  const old = statSync(path, { throwIfNoEntry: false });
  // Renaming a file over a pipe or a device would destroy it.
  if (old?.isFile() === false) return writeFileSync(path, data);

  const target = old ? realpathSync(path) : path;
  const temporary = `${target}.${randomBytes(4).toString('hex')}.tmp`;
  try {
    writeFileSync(temporary, data, { flag: 'wx', mode: old?.mode, flush: true });
    if (old && process.getuid?.() === 0) chownSync(temporary, old.uid, old.gid);
    if (old) chmodSync(temporary, old.mode);
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}
