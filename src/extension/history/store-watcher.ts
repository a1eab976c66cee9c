import { statSync, watch, type FSWatcher } from 'node:fs';
import { importedFolder, indexFileName } from '../../history/layout';
import { dataPath } from '../../workspace/data-folder';

const watchedFolders = ['', 'runs', importedFolder, 'experiments'];

/**
 * Watches projects' data folders directly. The editor's own watcher starts late, obeys the user's
 * exclusions, and does not reach a project whose root lies above the workspace folder.
 */
export class StoreWatcher {
  private readonly watchers = new Map<string, { inode: number; watcher: FSWatcher }>();

  constructor(private readonly onChange: () => void) {}

  /** Call it before each reading, which also picks up folders that are new or were replaced. */
  cover(root: string): void {
    for (const folder of watchedFolders) {
      try {
        this.watch(dataPath(root, folder));
      } catch {
        // It is not there yet, or the system has no watchers left. The editor's may still tell.
      }
    }
  }

  dispose(): void {
    for (const { watcher } of this.watchers.values()) watcher.close();
  }

  private watch(path: string): void {
    const inode = statSync(path).ino;
    const known = this.watchers.get(path);
    if (known?.inode === inode) return;
    known?.watcher.close();
    const watcher = watch(path, { persistent: false }, (_kind, name) => {
      if (!name?.startsWith(indexFileName)) this.onChange();
    });
    watcher.on('error', () => this.watchers.delete(path));
    this.watchers.set(path, { inode, watcher });
  }
}
