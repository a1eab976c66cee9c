import { existsSync, readdirSync, realpathSync, statSync, type Stats } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Overlay } from '../../../workspace/overlay';

export interface FolderEntries {
  files: string[];
  directories: string[];
}

/** The disk as it would be in one state of the project, seen through any link that leads there. */
export class VirtualFiles {
  /** By real path. `null` hides a file that is on disk. */
  private readonly texts = new Map<string, string | null>();
  /** The names in each folder that hold an overlaid file, or lead to one. */
  private readonly children = new Map<string, Set<string>>();
  /** Every name on the way to an overlaid file. Other paths skip the cost of resolving links. */
  private readonly names = new Set<string>();

  constructor(private readonly root: string) {}

  enter(state: Overlay): void {
    this.texts.clear();
    this.children.clear();
    this.names.clear();
    for (const [path, text] of state) this.write(join(this.root, path), text);
  }

  write(path: string, text: string | null): void {
    const real = this.realpath(path);
    this.texts.set(real, text);
    this.names.add(basename(path)).add(basename(real));
    if (text === null) return;
    for (let child = real; dirname(child) !== child; child = dirname(child)) {
      const siblings = this.children.get(dirname(child)) ?? new Set();
      this.children.set(dirname(child), siblings.add(basename(child)));
      this.names.add(basename(child));
    }
  }

  /** The text that stands in for the file, or nothing where the disk has the last word. */
  overlaid(path: string): string | null | undefined {
    return this.names.has(basename(path)) ? this.texts.get(this.realpath(path)) : undefined;
  }

  fileExists(path: string): boolean {
    const text = this.overlaid(path);
    return text === undefined ? statOf(path)?.isFile() === true : text !== null;
  }

  directoryExists(path: string): boolean {
    if (statOf(path)?.isDirectory()) return true;
    return this.names.has(basename(path)) && this.children.has(this.realpath(path));
  }

  entriesOf(folder: string): FolderEntries {
    const onDisk = statOf(folder)?.isDirectory() ? readdirSync(folder) : [];
    const names = [...new Set([...onDisk, ...(this.children.get(this.realpath(folder)) ?? [])])];
    const entries: FolderEntries = { files: [], directories: [] };
    for (const name of names.sort()) {
      if (this.fileExists(join(folder, name))) entries.files.push(name);
      else if (this.directoryExists(join(folder, name))) entries.directories.push(name);
    }
    return entries;
  }

  /** Resolves links as far as the path exists on disk. */
  realpath(path: string): string {
    const absolute = resolve(path);
    if (existsSync(absolute)) return realpathSync(absolute);
    const parent = dirname(absolute);
    return parent === absolute ? absolute : join(this.realpath(parent), basename(absolute));
  }
}

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    // To the compiler, a path that cannot be reached is one that does not exist.
    return undefined;
  }
}
