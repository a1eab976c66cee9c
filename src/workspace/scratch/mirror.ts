import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import { basename, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { codeOf, UserError } from '../../support/errors';
import { removeTree } from './folder';
import type { Layout } from './layout';

/** A file, link or folder of the copy, and how it stood when it was last known to be right. */
interface Entry {
  original: string;
  path: string;
  changedMs: number;
  modifiedMs: number;
  children?: Map<string, Entry>;
}

const maxEntries = 500_000;
const maxBytes = 8 * 1024 ** 3;
/** Synchronous calls are several times faster, so they run in slices that keep the thread free. */
const sliceMs = 10;
/** Folders are dated in the past, so that a change within one tick of the clock still shows. */
const longAgo = new Date('2000-01-01');

/** A copy that can be brought back to the original at the cost of one `lstat` a file. */
export class Mirror {
  private top?: Entry;
  private entries = 0;
  private bytes = 0;
  private sliceEnd = 0;
  private signal?: AbortSignal;

  constructor(private readonly layout: Layout) {}

  /** Makes the copy, or undoes whatever has happened to it since the last call. */
  async reset(signal?: AbortSignal): Promise<void> {
    const { top, layout } = this;
    // If this is cut short, the next call starts afresh.
    this.top = undefined;
    [this.signal, this.entries, this.bytes] = [signal, 0, 0];
    this.top = top ? await this.restore(top) : await this.replace(layout.top);
  }

  private async restore(entry: Entry): Promise<Entry | undefined> {
    const stats = fs.lstatSync(entry.path, { throwIfNoEntry: false });
    const { children } = entry;
    if (!children || !stats?.isDirectory() || (stats.mode & 0o700) !== 0o700) {
      return this.replace(entry.original);
    }
    await this.breathe();
    if (!isUntouched(entry, stats)) {
      const strangers = fs.readdirSync(entry.path).filter((name) => !children.has(name));
      for (const name of strangers) await removeTree(entry.path + sep + name);
    }
    let seen = 0;
    for (const [name, child] of children) {
      if (++seen % 512 === 0) await this.breathe();
      if (!child.children && isUntouched(child)) continue;
      const restored = await this.restore(child);
      if (restored) children.set(name, restored);
      else children.delete(name);
    }
    return isUntouched(entry) ? entry : stamp(entry.original, entry.path, children);
  }

  private async replace(original: string): Promise<Entry | undefined> {
    const path = this.layout.copyOf(original);
    await removeTree(path);
    return this.place(original, path);
  }

  private async place(original: string, path: string): Promise<Entry | undefined> {
    await this.breathe();
    try {
      // A linked `node_modules` is opened like a real one, to keep its caches out of reach.
      const stats = (basename(path) === 'node_modules' ? fs.statSync : fs.lstatSync)(original);
      const treatment = this.layout.treatmentOf(original, stats);
      if (treatment === 'skip') return undefined;
      if (stats.isSymbolicLink()) {
        link(this.layout.destinationOf(original) ?? fs.readlinkSync(original), original, path);
      } else if (treatment === 'link') {
        link(original, original, path);
      } else if (stats.isDirectory()) {
        return await this.placeFolder(original, path);
      } else {
        this.count(stats);
        fs.copyFileSync(original, path, fs.constants.COPYFILE_FICLONE);
        if (treatment === 'relocate') this.relocate(path);
        // Build tools judge by dates whether their output is stale.
        fs.utimesSync(path, stats.atimeMs / 1000, stats.mtimeMs / 1000);
      }
      return stamp(original, path);
    } catch (error) {
      // What has just been deleted, or is closed to the user, is closed to their tests too.
      if (['ENOENT', 'EACCES', 'ELOOP'].includes(codeOf(error) ?? '')) return undefined;
      throw error;
    }
  }

  private async placeFolder(original: string, path: string): Promise<Entry> {
    const names = fs.readdirSync(original);
    const prefix = original.endsWith(sep) ? original : original + sep;
    const children = new Map<string, Entry>();
    fs.mkdirSync(path, { recursive: true });
    for (const name of names) {
      const child = await this.place(prefix + name, path + sep + name);
      if (child) children.set(name, child);
    }
    return stamp(original, path, children);
  }

  private relocate(path: string): void {
    const bytes = fs.readFileSync(path);
    const text = isUtf8(bytes) ? bytes.toString() : '';
    const relocated = this.layout.relocate(path, text);
    if (relocated === text) return;
    fs.chmodSync(path, fs.statSync(path).mode | 0o200);
    fs.writeFileSync(path, relocated);
  }

  private count({ size }: fs.Stats): void {
    this.bytes += size;
    if (++this.entries <= maxEntries && this.bytes <= maxBytes) return;
    throw new UserError(
      'The project is over the limit of 500,000 files or 8 GB for a scratch copy. ' +
        'Name its large folders in scratch.link or scratch.exclude in falsepass.json.',
    );
  }

  private async breathe(): Promise<void> {
    if (performance.now() < this.sliceEnd) return;
    await setImmediate();
    this.signal?.throwIfAborted();
    this.sliceEnd = performance.now() + sliceMs;
  }
}

function stamp(original: string, path: string, children?: Map<string, Entry>): Entry {
  if (children) fs.utimesSync(path, longAgo, longAgo);
  const { ctimeMs, mtimeMs } = fs.lstatSync(path);
  return { original, path, changedMs: ctimeMs, modifiedMs: mtimeMs, children };
}

function isUntouched(
  entry: Entry,
  stats = fs.lstatSync(entry.path, { throwIfNoEntry: false }),
): boolean {
  return stats?.ctimeMs === entry.changedMs && stats.mtimeMs === entry.modifiedMs;
}

/** Windows allows anyone a junction to a folder, but a link to a file only with a privilege. */
function link(destination: string, original: string, path: string): void {
  const isFile = fs.existsSync(original) && fs.statSync(original).isFile();
  try {
    fs.symlinkSync(destination, path, isFile ? 'file' : 'junction');
  } catch (error) {
    if (!isFile || codeOf(error) !== 'EPERM') throw error;
    fs.copyFileSync(original, path);
  }
}
