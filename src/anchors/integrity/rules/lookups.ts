import { calledName, chainOf, lastName, ownerOf, targetOf, wrapped } from '../../../syntax/read';
import type { SyntaxNode } from '../../../syntax/tree';
import type { CodeChange } from '../changes';

/** A function that chooses by some variables. If it only looks them up, it is a mapping. */
export interface Lookup {
  owner: SyntaxNode | undefined;
  subjects: string[];
}

/** The places that look something up in the table that an entry belongs to. */
export function keysInto(entry: SyntaxNode, { after }: CodeChange): Lookup[] {
  const table = entry.parent && wrapped(entry.parent);
  const declaration = entry.closest('assign');
  const name = declaration && lastName(targetOf(declaration));
  return after.nodes.flatMap((node): Lookup[] => {
    const isGet = /^(?:get|find)$/.test(calledName(node));
    if (!(node.kind === 'index' || isGet) || !node.first || !table) return [];
    const isThisTable =
      node.first.all(table.kind).includes(table) || (!!name && chainOf(node).includes(name));
    const keys = node.last ? after.valueOf(node.last).all('name') : [];
    // A table that is consulted for each part of the input is a step of the work, not its answer.
    const isPerPart = node.closest('loop') ?? node.closest('function') !== ownerOf(node);
    const isOfPart = node.last?.kind === 'index' || node.ancestors().some(isComprehension);
    if (!isThisTable || keys.length === 0 || isPerPart || isOfPart) return [];
    return [{ owner: ownerOf(node), subjects: keys.map(({ text }) => text) }];
  });
}

function isComprehension({ type }: SyntaxNode): boolean {
  return /comprehension|generator_expression/.test(type);
}

const lookingUp =
  /^(?:get|has|includes|contains|hasOwn|toLowerCase|toUpperCase|lower|upper|to_lowercase|ToLower|as_str|trim|strip)$/;

/** Whether code does more with the variables than compare them, look them up or report them. */
export function usesAsData(body: SyntaxNode | undefined, names: readonly string[]): boolean {
  const uses = body?.all('name') ?? [];
  return uses.some((use) => names.includes(use.text) && !use.closest('throw') && isComputed(use));
}

function isComputed(use: SyntaxNode): boolean {
  const node = wrapped(use);
  const { parent } = node;
  if (!parent) return false;
  if (parent.kind === 'binary')
    return !/^(?:[!=]==?|in|not in|is|is not|&&|and)$/.test(parent.operator);
  if (parent.kind === 'return') return true;
  if (parent.kind === 'index') return parent.first === node;
  const call = parent.parent?.kind === 'call' ? parent.parent : undefined;
  if (call) {
    const name = lastName(call);
    return lookingUp.test(name) ? parent.kind === 'member' && isComputed(call) : !/Err/.test(name);
  }
  if (parent.kind === 'member') return isComputed(parent);
  return (
    parent.kind === 'loop' ||
    /spread|range_clause|for_in_clause|substitution|interpolation/.test(parent.type)
  );
}
