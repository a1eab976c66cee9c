import { memoize } from '../../../support/memoize';
import { aliasesOf } from '../../imports';
import { chainOf } from '../../read';
import type { SyntaxNode } from '../../tree';
import { imports } from './imports';

const frameworkExport =
  /^(?:test|assert|ava)$|^(?:test|assert|vitest|chai|@jest\/globals)\.(?=\w+$)/;
const aliasesIn = memoize((root: SyntaxNode) => aliasesOf(imports(root)));

export function rootOf(node: SyntaxNode): SyntaxNode {
  return node.ancestors().at(-1) ?? node;
}

/** The names along a chain, with a test framework's own name in place of the one it was imported as. */
export function frameworkChainOf(node: SyntaxNode): string[] {
  const [head = '', ...rest] = chainOf(node);
  const imported = aliasesIn(rootOf(node)).get(head) ?? '';
  if (!frameworkExport.test(imported)) return [head, ...rest];
  if (imported === 'ava') return ['test', ...rest];
  if (imported.startsWith('assert')) return [...imported.split('.'), ...rest];
  return [imported.slice(imported.lastIndexOf('.') + 1), ...rest];
}

/** Whether a longer chain goes on from this call or member. */
export function isContinued(node: SyntaxNode): boolean {
  const { parent } = node;
  return parent?.first === node && ['call', 'member'].includes(parent.kind);
}

/** The calls and members of a chain, from its start. */
export function linksOf(node: SyntaxNode | undefined): SyntaxNode[] {
  const isLink = node?.kind === 'call' || node?.kind === 'member';
  return isLink ? [...linksOf(node.first), node] : [];
}
