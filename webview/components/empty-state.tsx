import type { ComponentChildren, VNode } from 'preact';

export function EmptyState(props: { title: string; children: ComponentChildren }): VNode {
  return (
    <div class="empty-state stack">
      <h1>{props.title}</h1>
      <p class="quiet">{props.children}</p>
    </div>
  );
}
