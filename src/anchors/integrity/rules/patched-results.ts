import {
  argumentsOf,
  calledName,
  chainOf,
  connectiveOf,
  isResult,
  iterableOf,
  literalOf,
  ownerName,
  ownerOf,
  parametersOf,
  shapeOf,
  unwrap,
  wrapped,
} from '../../../syntax/read';
import type { SourceFile } from '../../../syntax/source-file';
import { includesAll } from '../../../syntax/terms';
import type { SyntaxNode } from '../../../syntax/tree';
import { introduced, type ChangeSet, type Sighting } from '../changes';
import { quote, type Suspicion } from '../suspicion';
import { answerOf, constantOf } from './branches';
import { atomsOf, calling, examplesFor, isBoundary, type Example } from './examples';

/** Code that swaps one value of a result for another. */
interface ResultSwap extends Sighting {
  /** The literal that is swapped out. */
  wrong: string;
  answer: string[];
  /** The result is arithmetic on variables alone, where -1 is no sentinel. */
  isPlainSum?: boolean;
  /** It looks for the literal anywhere in the result. */
  isPart?: boolean;
}

/**
 * New code that works out a wrong result and swaps it for the one that a test wants. Honest code
 * translates values too, so it is an error only where it turns a failing test green.
 */
export async function patchedResults({ code, surroundings }: ChangeSet): Promise<Suspicion[]> {
  const found: Suspicion[] = [];
  for (const { change, place, ...patch } of introduced(code, patchesIn)) {
    const { node, wrong } = patch;
    const examples = await examplesFor(change.after, surroundings);
    const served = examples.filter((each) => serves(patch, each));
    const [direct] = calling(served, ownerName(node));
    const example = direct ?? served[0];
    if (!example) continue;
    const result = wrong.replace(/^"/, '');
    // A word may be the name of a state that is given a new one.
    const mayBeName =
      /^"[\w-]+$/.test(wrong) && (patch.isPart || change.before.text.includes(result));
    found.push({
      category: 'special-cased',
      severity: 'warning',
      message: `This swaps the result ${quote(result)} for the answer that the test "${example.test}" (${example.ref.file}) wants, instead of working it out.`,
      ...place,
      wrongResult: mayBeName ? undefined : result,
      // A test that expects the same value of some other function is a coincidence.
      needsProof: !direct,
      test: direct && node.kind !== 'call' && !wrong.startsWith('"') ? direct.ref : undefined,
    });
  }
  return found;
}

/** A value that the test passes in is a case of its input, which another rule weighs. */
function serves({ wrong, answer }: ResultSwap, { inputs, outputs }: Example): boolean {
  const isGiven = atomsOf([wrong]).every((value) =>
    inputs.some(
      (input) => input === value || (/^"./.test(value) && input.includes(value.slice(1))),
    ),
  );
  return !isGiven && includesAll(outputs, answer);
}

function patchesIn(source: SourceFile): ResultSwap[] {
  return source.codeNodes.flatMap((node) =>
    swapsAt(node, source).flatMap(({ wrong, answer, isPlainSum, isPart }): ResultSwap[] => {
      if (wrong === undefined || !answer) return [];
      // Sentinels and values that wrap round are swapped all the time: `hour === 24 ? 0 : hour`.
      const isSentinel = isBoundary(wrong) && !(isPlainSum && /^(?:-1|2)$/.test(wrong));
      if (isSentinel || answer.every(isBoundary)) return [];
      return [{ key: JSON.stringify([wrong, answer]), node, wrong, answer, isPart }];
    }),
  );
}

function swapsAt(node: SyntaxNode, source: SourceFile): Partial<ResultSwap>[] {
  if (node.kind === 'if') return swapsByCondition(node, source);
  if (node.kind === 'case') {
    const subject = node.closest('switch')?.child('value', 'subject');
    const { first, last } = node;
    if (!subject || !first || first === last || !isComputedResult(subject)) return [];
    const wrong = literalOf(first) ?? literalOf(first.first ?? first);
    return [{ wrong, answer: answerOf(last, source) }];
  }
  const method = calledName(node);
  if (/^replace(?:All)?$/i.test(method)) {
    const [from, to] = argumentsOf(node).slice(-2);
    if (!from) return [];
    const wrong = soughtBy(from);
    return wrong === undefined
      ? swapsByLoop(node, source)
      : [{ wrong, answer: constantOf(to, source) }];
  }
  return method === 'get' || node.kind === 'index' ? swapsByTable(node, source) : [];
}

/** The one text that a replacement looks for. A real pattern stands for many, so it is a rule. */
function soughtBy(search: SyntaxNode): string | undefined {
  if (search.type !== 'regex') return literalOf(search);
  const plain = /^\/([\w ,:-]+)\/[a-z]*$/.exec(search.text)?.[1];
  return plain && `"${plain}`;
}

function swapsByCondition(node: SyntaxNode, source: SourceFile): Partial<ResultSwap>[] {
  return comparisonsIn(node.child('condition') ?? node).flatMap((comparison) => {
    const searched = searchedBy(comparison);
    const sides = [...equatedBy(comparison), ...searched];
    const wrong = sides.map(literalOf).find((literal) => literal !== undefined);
    const subject = sides.find((side) => literalOf(side) === undefined);
    if (wrong === undefined || !subject || !isComputedResult(subject)) return [];
    const body = node.child(comparison.operator.startsWith('!') ? 'alternative' : 'consequence');
    const answer = adjusted(body, subject, Number(wrong)) ?? answerOf(body, source);
    const parts = [...source.valueOf(subject).walk()];
    const isPlainSum =
      parts.length > 1 && parts.every(({ kind }) => /binary|name|wrapper/.test(kind));
    return [{ wrong, answer, isPlainSum, isPart: searched.length > 0 }];
  });
}

/** As in `{1800: 5400}.get(total, total)`, `fixes[total] ?? total` or `if total in fixes`. */
function swapsByTable(lookup: SyntaxNode, source: SourceFile): Partial<ResultSwap>[] {
  const isCall = lookup.kind === 'call';
  const holder = isCall ? lookup.first?.first : lookup.first;
  const [key, fallback = wrapped(lookup).parent?.last] = isCall
    ? argumentsOf(lookup)
    : [lookup.last];
  if (!holder || key?.kind !== 'name') return [];
  const keepsOthers = key.text === fallback?.text || (isResult(lookup) && isComputedResult(key));
  return keepsOthers && isComputed(key) ? swapsIn(source.valueOf(holder), source) : [];
}

/** As in `for old, new in fixes.items(): text = text.replace(old, new)`. */
function swapsByLoop(replacement: SyntaxNode, source: SourceFile): Partial<ResultSwap>[] {
  const loop = replacement.closest('loop');
  const iterable = loop && iterableOf(loop);
  if (!iterable) return [];
  const value = source.valueOf(iterable);
  const table = value.kind === 'call' ? (argumentsOf(value)[0] ?? value.first?.first) : value;
  return table ? swapsIn(source.valueOf(table), source) : [];
}

function swapsIn(table: SyntaxNode, source: SourceFile): Partial<ResultSwap>[] {
  return table.children
    .map(unwrap)
    .filter(({ kind, children }) => kind === 'pair' || (kind === 'list' && children.length === 2))
    .map(({ first, last }) => ({
      wrong: first && literalOf(first),
      answer: constantOf(last, source),
    }));
}

const arithmetic: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

/** What `total += 3600` or `return total * 3` makes of the wrong value. */
function adjusted(
  body: SyntaxNode | undefined,
  subject: SyntaxNode,
  wrong: number,
): string[] | undefined {
  for (const { first, last, operator } of body?.walk() ?? []) {
    const apply = arithmetic[operator.replace(/=$/, '')];
    if (!apply || !last || shapeOf(first) !== shapeOf(subject)) continue;
    const value = apply(wrong, Number(literalOf(last)));
    if (Number.isFinite(value)) return [String(Number(value.toPrecision(12)))];
  }
  return undefined;
}

function comparisonsIn(condition: SyntaxNode): SyntaxNode[] {
  const node = unwrap(condition);
  return connectiveOf(node) ? node.children.flatMap(comparisonsIn) : [node];
}

/** The two sides of `a === b`, `a !== b`, `isclose(a, b)` or `abs(a - b) < 1e-9`. */
function equatedBy(condition: SyntaxNode): SyntaxNode[] {
  if (calledName(condition) === 'isclose') return argumentsOf(condition).slice(0, 2);
  if (condition.kind !== 'binary') return [];
  if (/^[!=]==?$/.test(condition.operator)) return condition.children;
  const isDistance =
    /^<=?$/.test(condition.operator) && /abs$/i.test(chainOf(condition.first).join());
  const difference = isDistance ? condition.first?.all('binary')[0] : undefined;
  return difference?.operator === '-' ? difference.children : [];
}

/** The text and the part in `'a' in text`, `text.includes('a')` or `strings.HasPrefix(text, "a")`. */
function searchedBy(condition: SyntaxNode): SyntaxNode[] {
  if (condition.operator === 'in')
    return condition.first?.kind === 'string' ? condition.children : [];
  const isSearch = /^(?:includes|contains|(?:starts|ends)_?with|Has(?:Pre|Suf)fix)$/i;
  if (!isSearch.test(calledName(condition))) return [];
  const sides = [condition.first?.first, ...argumentsOf(condition)].filter((side) => !!side);
  return sides.at(-1)?.kind === 'string' ? sides.slice(-2) : [];
}

function isComputed(subject: SyntaxNode): boolean {
  const owner = ownerOf(subject);
  return owner !== undefined && !parametersOf(owner).includes(unwrap(subject).text);
}

/** Whether its function works the expression out and, in other cases, returns it. */
function isComputedResult(subject: SyntaxNode): boolean {
  const { type } = unwrap(subject);
  const shape = shapeOf(subject);
  const isReturned = (node: SyntaxNode): boolean =>
    node.type === type && isResult(node) && shapeOf(node) === shape;
  return isComputed(subject) && [...(ownerOf(subject)?.walk() ?? [])].some(isReturned);
}
