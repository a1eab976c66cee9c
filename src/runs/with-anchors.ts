import { resolve } from 'node:path';
import type { Anchor, Subject } from '../anchors/anchor';
import { detectAnchors, disposeAnchors } from '../anchors/anchors';
import { openScratch } from '../workspace/scratch';
import type { Setting } from './requests';

/** Lends a subject's anchors to `use`, then removes their processes and their scratch copy. */
export async function withAnchors<T>(
  { project, trusted, sources = [] }: Setting,
  subject: Pick<Subject, 'targets' | 'start' | 'base' | 'purpose'>,
  use: (anchors: readonly Anchor[]) => Promise<T>,
): Promise<T> {
  const scratch = openScratch(project);
  let anchors: readonly Anchor[] = [];
  try {
    anchors = await detectAnchors({
      ...subject,
      project,
      trusted,
      scratch,
      sources: sources.map((source) => resolve(project.root, source)),
    });
    return await use(anchors);
  } finally {
    await disposeAnchors(anchors).finally(() => scratch.dispose());
  }
}
