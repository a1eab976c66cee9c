import { createContext, type ComponentChildren, type VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { standingLabels, type Label, type Remark } from '../../src/trace/labels';
import { useKeys } from './use-keys';

interface Reviewing {
  /** Those that stand. */
  labels: readonly Label[];
  /** Absent where labels can only be read, as in an exported file. */
  author?: { reviewer: string; remark: (remark: Remark) => void };
}

/** Apart from the run, so that a new label redraws nothing else. */
export const ReviewingContext = createContext<Reviewing>({ labels: [] });

interface ScopeProps {
  labels: readonly Label[];
  reviewer?: string;
  send?: (message: { type: 'remark'; remark: Remark }) => void;
  children: ComponentChildren;
}

const keys = { r: goToNextReview };

/** Gives the runs inside it their labels and, where there is a reviewer, the means to add more. */
export function ReviewScope({ labels, reviewer, send, children }: ScopeProps): VNode {
  const reviewing = useMemo((): Reviewing => {
    const remark = (said: Remark): void => send?.({ type: 'remark', remark: said });
    const author = reviewer === undefined ? undefined : { reviewer, remark };
    return { labels: standingLabels(labels), author };
  }, [labels, reviewer, send]);
  useKeys(keys);
  return <ReviewingContext value={reviewing}>{children}</ReviewingContext>;
}

/** Opens the next review after the focus, going round, and moves the focus there. */
function goToNextReview(): void {
  const from = document.activeElement ?? document.body;
  const all = [...document.querySelectorAll<HTMLDetailsElement>('details.review')];
  const isAhead = (review: Element): boolean =>
    (from.compareDocumentPosition(review) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
  const next = all.find(isAhead) ?? all[0];
  if (!next) return;
  next.open = true;
  next.scrollIntoView({ block: 'center' });
  next.querySelector('summary')?.focus();
}
