import { render, type VNode } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import { messageOf } from '../src/support/errors';
import { EmptyState } from './components/empty-state';
import { hostFor } from './host';
import type { PageName } from './protocol';
import './styles/index.css';
import { TimelinePage } from './timeline/page';

const pages: Record<PageName, () => VNode> = {
  timeline: () => <TimelinePage host={hostFor<'timeline'>()} />,
};

/** A fault in drawing must not leave a stale verdict, or nothing at all, on the screen. */
function Guarded({ children }: { children: VNode }): VNode {
  const error: unknown = useErrorBoundary()[0];
  if (error === undefined) return children;
  return <EmptyState title="This page could not be drawn">{messageOf(error)}</EmptyState>;
}

const root = document.getElementById('page');
if (root) render(<Guarded>{pages[root.dataset.page as PageName]()}</Guarded>, root);
