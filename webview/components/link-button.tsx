import type { ComponentChildren, VNode } from 'preact';

interface LinkButtonProps {
  /** The full name, where the visible words would be ambiguous out of context. */
  label?: string;
  onClick: () => void;
  children: ComponentChildren;
}

/** A minor action, drawn as a link. */
export function LinkButton({ label, onClick, children }: LinkButtonProps): VNode {
  return (
    <button type="button" class="link" aria-label={label} title={label} onClick={onClick}>
      {children}
    </button>
  );
}
