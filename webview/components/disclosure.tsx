import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Icon } from './icon';

interface DisclosureProps {
  summary: ComponentChildren;
  /** Followed until the reader opens or closes it. */
  open?: boolean;
  id?: string;
  class?: string;
  children: ComponentChildren;
}

/** Its content is built only while it is open, which is what keeps a long page light. */
export function Disclosure(props: DisclosureProps): VNode {
  const [chosen, choose] = useState<boolean>();
  const open = chosen ?? props.open ?? false;
  return (
    <details
      id={props.id}
      class={props.class}
      open={open}
      onToggle={({ currentTarget }) => {
        if (currentTarget.open !== open) choose(currentTarget.open);
      }}
    >
      <summary>
        <Icon name="chevron" />
        {props.summary}
      </summary>
      {open && <div class="disclosed stack">{props.children}</div>}
    </details>
  );
}

/** Opens disclosures by id, from the outermost inwards, and takes the reader to the last. */
export async function revealDisclosure(ids: readonly string[]): Promise<void> {
  let details: HTMLElement | null = null;
  for (const id of ids) {
    details = document.getElementById(id);
    if (!(details instanceof HTMLDetailsElement) || details.open) continue;
    const toggled = nextToggle(details);
    details.open = true;
    await toggled;
    await new Promise(requestAnimationFrame);
  }
  details?.scrollIntoView({ block: 'start' });
  details?.querySelector('summary')?.focus({ preventScroll: true });
}

function nextToggle(details: HTMLDetailsElement): Promise<unknown> {
  return new Promise((resolve) => details.addEventListener('toggle', resolve, { once: true }));
}
