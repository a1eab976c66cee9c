import { render, type VNode } from 'preact';
import { hostFor } from './host';
import type { PageName } from './protocol';
import './styles/index.css';
import { TimelinePage } from './timeline/page';

const pages: Record<PageName, () => VNode> = {
  timeline: () => <TimelinePage host={hostFor<'timeline'>()} />,
};

const root = document.getElementById('page');
if (root) render(pages[root.dataset.page as PageName](), root);
