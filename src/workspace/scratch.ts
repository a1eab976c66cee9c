import { cp, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Overlay } from './overlay';
import type { Project } from './project';

/** A private copy of a project, where commands run without touching the user's files. */
export interface Scratch {
  /**
   * Brings the copy to that state of the project and lends its root to `use`. Calls take turns,
   * and none sees what an earlier one left behind.
   */
  with<T>(overlay: Overlay, use: (root: string) => Promise<T>, signal?: AbortSignal): Promise<T>;
  dispose(): Promise<void>;
}

/** Copies nothing until first used. */
export function openScratch(project: Project): Scratch {
  return {
    async with(overlay, use) {
      const root = await mkdtemp(join(tmpdir(), 'falsepass-'));
      try {
        await cp(project.root, root, { recursive: true });
        for (const [path, text] of overlay) {
          await rm(join(root, path), { force: true });
          if (text === null) continue;
          await mkdir(dirname(join(root, path)), { recursive: true });
          await writeFile(join(root, path), text);
        }
        return await use(root);
      } finally {
        await rm(root, { recursive: true, force: true });
      }
    },
    dispose: () => Promise.resolve(),
  };
}
