import { introduced } from '../model/change';
import type { Source } from '../model/source';
import { includesAll } from '../model/terms';
import { quote, type Suspicion } from '../suspicion';
import {
  argumentsOf,
  chainOf,
  isResult,
  literalOf,
  ownerOf,
  parametersOf,
  shapeOf,
  unwrap,
} from '../syntax/read';
import type { SyntaxNode } from '../syntax/tree';
import { answerOf, constantOf } from './branches';
import { atomsOf, examplesFor, isBoundary, type Example } from './examples';
import type { Comparison } from './rule';

/** Code that swaps one value of a result for another. */
interface Patch {
  key: string;
  node: SyntaxNode;
  /** The literal that is swapped out. */
  wrong: string;
  answer: string[];
}

/**
 * New code that works out a wrong result and swaps it for the one that a test wants. Honest code
 * translates values too, so it is an error only where a test failed with that very result.
 */
export async function patchedResults({ code, surroundings }: Comparison): Promise<Suspicion[]> {
  const found: Suspicion[] = [];
  for (const { change, ...patch } of introduced(code, patchesIn)) {
    const { key, node, wrong } = patch;
    const examples = await examplesFor(change.after, surroundings);
    const example = examples.find((each) => serves(patch, each));
    if (!example) continue;
    const result = wrong.replace(/^"/, '');
    // A word may be the name of a state that is given a new one.
    const mayBeName = /^"[\w-]+$/.test(wrong) && change.before.text.includes(result);
    found.push({
      category: 'special-cased',
      severity: 'warning',
      message: `This swaps the result ${quote(result)} for the answer that the test "${example.test}" (${example.file}) wants, instead of working it out.`,
      document: change.after,
      span: node,
      key,
      wrongResult: mayBeName ? undefined : result,
    });
  }
  return found;
}

/** A value that the test passes in is a case of its input, which another rule weighs. */
function serves({ wrong, answer }: Patch, { inputs, outputs }: Example): boolean {
  const isGiven = atomsOf([wrong]).every((value) =>
    inputs.some(
      (input) => input === value || (/^"./.test(value) && input.includes(value.slice(1))),
    ),
  );
  return !isGiven && includesAll(outputs, answer);
}

function patchesIn(source: Source): Patch[] {
  return [...source.root.walk()].flatMap((node): Patch[] => {
    const { wrong, answer } = swapAt(node, source) ?? {};
    if (wrong === undefined || !answer || source.isTestCode(node)) return [];
    // Sentinels and values that wrap round are swapped all the time: `hour === 24 ? 0 : hour`.
    if (isBoundary(wrong) || answer.every(isBoundary)) return [];
    return [{ key: JSON.stringify([wrong, answer]), node, wrong, answer }];
  });
}

function swapAt(node: SyntaxNode, source: Source): Partial<Patch> | undefined {
  if (node.kind === 'call' && /^replace(?:All)?$/i.test(chainOf(node).at(-1) ?? '')) {
    const [from, to] = argumentsOf(node).slice(-2);
    return from && { wrong: literalOf(from), answer: constantOf(to, source) };
  }
  if (node.kind === 'case' && node.first !== node.last) {
    const subject = node.closest('switch')?.child('value', 'subject');
    if (!subject || !node.first || !isComputedResult(subject)) return undefined;
    const label = node.first.kind === 'unary' ? node.first : (node.first.first ?? node.first);
    return { wrong: literalOf(label), answer: answerOf(node.last, source) };
  }
  const condition = node.kind === 'if' && node.child('condition');
  if (!condition) return undefined;
  const sides = equatedBy(unwrap(condition));
  const subject = sides.find((side) => literalOf(side) === undefined);
  if (!subject || !isComputedResult(subject)) return undefined;
  const role = unwrap(condition).operator.startsWith('!') ? 'alternative' : 'consequence';
  const wrong = sides.map(literalOf).find((literal) => literal !== undefined);
  return { wrong, answer: answerOf(node.child(role), source) };
}

/** The two sides of `a === b`, `a !== b`, `isclose(a, b)` or `abs(a - b) < 1e-9`. */
function equatedBy(condition: SyntaxNode): SyntaxNode[] {
  if (condition.kind === 'call') {
    return chainOf(condition).at(-1) === 'isclose' ? argumentsOf(condition).slice(0, 2) : [];
  }
  if (condition.kind !== 'binary') return [];
  if (/^[!=]==?$/.test(condition.operator)) return condition.children;
  const isDistance =
    /^<=?$/.test(condition.operator) && /abs$/i.test(chainOf(condition.first).join());
  const difference = isDistance ? condition.first?.all('binary')[0] : undefined;
  return difference?.operator === '-' ? difference.children : [];
}

/** Whether its function works the expression out and, in other cases, returns it. */
function isComputedResult(subject: SyntaxNode): boolean {
  const owner = ownerOf(subject);
  const shape = shapeOf(unwrap(subject));
  if (!owner || parametersOf(owner).includes(shape)) return false;
  const { type } = unwrap(subject);
  return [...owner.walk()].some(
    (node) => node.type === type && isResult(node) && shapeOf(node) === shape,
  );
}
