import { argumentsOf, isTypeSyntax, iterableOf, keyOf, literalOf, unwrap } from './read';
import type { SourceFile } from './source-file';
import type { SyntaxNode } from './tree';

/**
 * What an expression comes down to once its variables are followed. Two spellings of the same
 * call have the same terms, which is how a test is recognised after it has been rewritten.
 */
export interface Terms {
  /** The functions called, the properties read and the names defined elsewhere. */
  names: string[];
  calls: string[];
  literals: string[];
  /** Whether a parameter or a loop's variable is among them. */
  varies: boolean;
}

const maxNodes = 5000;
const labelKey = /^(?:name|id|title|label|desc|description|msg|message|reason)$/;

/** `withoutLabels` leaves out what only describes a row of a table. */
export function termsOf(
  nodes: readonly SyntaxNode[],
  source: SourceFile,
  withoutLabels = false,
): Terms {
  const terms: Terms = { names: [], calls: [], literals: [], varies: false };
  const pending = nodes.toReversed();
  const followed = new Set<SyntaxNode>();
  for (let visits = 0, outer = pending.pop(); outer && visits < maxNodes; outer = pending.pop()) {
    visits++;
    if (withoutLabels && outer.kind === 'pair' && labelKey.test(keyOf(outer))) continue;
    const fresh = readNode(unwrap(outer), terms, source).filter((part) => !followed.has(part));
    for (const part of fresh.toReversed()) {
      followed.add(part);
      pending.push(part);
    }
  }
  return terms;
}

/** Adds what the node itself contributes, and returns the nodes to read next. */
function readNode(node: SyntaxNode, terms: Terms, source: SourceFile): SyntaxNode[] {
  const literal = literalOf(node);
  if (literal !== undefined) {
    terms.literals.push(literal);
    return [];
  }
  switch (node.kind) {
    case 'name': {
      const meaning = source.meaningOf(node);
      if (meaning.kind === 'value') return [meaning.value];
      if (meaning.kind === 'varying') terms.varies = true;
      else terms.names.push(node.text);
      return [];
    }
    case 'member': {
      const holder = node.first && unwrap(node.first);
      const isOfRow = holder?.kind === 'name' && source.meaningOf(holder).kind === 'varying';
      if (!isOfRow && node.last) terms.names.push(node.last.text);
      return node.children.slice(0, 1);
    }
    case 'index':
      if (!isCurrentRow(node)) return node.children;
      terms.varies = true;
      return [];
    case 'call':
      return [...readCallee(node, terms, source), ...argumentsOf(node)];
    case 'function':
      return node.children.filter(({ field }) => field === 'body');
    case 'pair':
    case 'assign':
      return node.children.slice(-1);
    case 'list':
      return node.children.every(({ kind }) => kind === 'pair')
        ? node.children.toSorted((a, b) => keyOf(a).localeCompare(keyOf(b)))
        : node.children;
    default:
      return node.children.filter(({ type }) => !isTypeSyntax(type));
  }
}

/** As `cases[i]` is, in a loop over `cases`. */
function isCurrentRow(index: SyntaxNode): boolean {
  return index
    .ancestors()
    .some((outer) => outer.kind === 'loop' && iterableOf(outer)?.text === index.first?.text);
}

/** A module's name is left out, so that `calc.add(…)` and `add(…)` are the same call. */
function readCallee(call: SyntaxNode, terms: Terms, source: SourceFile): SyntaxNode[] {
  const callee = call.first && unwrap(call.first);
  if (callee?.kind !== 'member' && callee?.kind !== 'name') return call.children.slice(0, 1);
  const name = (callee.last ?? callee).text;
  terms.names.push(name);
  terms.calls.push(name);
  const holder = callee.first && unwrap(callee.first);
  if (!holder) return [];
  return holder.kind === 'name' && source.meaningOf(holder).kind === 'free' ? [] : [holder];
}

/** Whether `whole` has every item of `part`, as many times over. */
export function includesAll(whole: readonly string[], part: readonly string[]): boolean {
  const counts = new Map<string, number>();
  for (const item of whole) counts.set(item, (counts.get(item) ?? 0) + 1);
  return part.every((item) => {
    const left = counts.get(item) ?? 0;
    counts.set(item, left - 1);
    return left > 0;
  });
}

export function isSame(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}
