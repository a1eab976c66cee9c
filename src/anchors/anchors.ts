import { messageOf } from '../support/errors';
import { allWhenSettled } from '../support/settle';
import type { AnchorResult } from '../trace/findings';
import { kindOf } from '../workspace/language';
import type { Overlay } from '../workspace/overlay';
import type { Anchor, AnchorDetector, Subject } from './anchor';

interface AnchorKind {
  /** Skipped, without loading its code, where every target is prose and there is no base. */
  codeOnly?: true;
  load: () => Promise<{ detect: AnchorDetector }>;
}

const anchorKinds: readonly AnchorKind[] = [
  { codeOnly: true, load: () => import('./tests/detect') },
  { codeOnly: true, load: () => import('./types/detect') },
  { codeOnly: true, load: () => import('./integrity/detect') },
  { load: () => import('./commands/detect') },
  { load: () => import('./grounding/detect') },
  { load: () => import('./rules/detect') },
];

export async function detectAnchors(subject: Subject): Promise<Anchor[]> {
  const { targets, base } = subject;
  const hasCode =
    base !== undefined || targets.length === 0 || targets.some((path) => kindOf(path) === 'code');
  const kinds = anchorKinds.filter(({ codeOnly }) => hasCode || !codeOnly);
  const found = await Promise.all(kinds.map(async ({ load }) => (await load()).detect(subject)));
  return found.flat();
}

/** An anchor that crashes has checked nothing, which must not end the run or look like a pass. */
export async function runAnchor(
  anchor: Anchor,
  candidate: Overlay,
  signal: AbortSignal,
): Promise<AnchorResult> {
  const startedAt = performance.now();
  const result = await anchor.check(candidate, signal).catch((error: unknown): AnchorResult => {
    signal.throwIfAborted();
    const summary = `The ${anchor.id} anchor could not run: ${messageOf(error)}`;
    return { anchor: anchor.id, status: 'unchecked', summary, findings: [] };
  });
  return { ...result, durationMs: Math.round(performance.now() - startedAt) };
}

export async function disposeAnchors(anchors: readonly Anchor[]): Promise<void> {
  await allWhenSettled(anchors.map(async (anchor) => anchor.dispose?.()));
}
