import type { VNode } from 'preact';

/** Sets what stands between single backticks as code. No other markup is read. */
export function InlineCode({ text }: { text: string }): VNode {
  const parts = text.split(/(?<!`)`([^`\n]{1,200})`(?!`)/);
  return <>{parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}
