import {
  argumentsOf,
  assignedValue,
  connectiveOf,
  isNegation,
  isResult,
  keyOf,
  lastName,
  shapeOf,
  statementsOf,
  unwrap,
  wrapped,
} from '../../../syntax/read';
import type { SourceFile } from '../../../syntax/source-file';
import { termsOf } from '../../../syntax/terms';
import type { Kind, SyntaxNode } from '../../../syntax/tree';
import type { Sighting } from '../changes';
import { atomsOf } from './examples';

/** Values that the input must have for a branch to be taken. */
interface Pins {
  values: string[];
  /** The size that it must have. */
  length?: number;
  /** The variables compared. */
  subjects: string[];
}

/** A choice by fixed values: an `if`, a `case`, or an entry of a table. */
export interface Branch extends Pins, Sighting {
  /** The fixed values that it gives, if it computes nothing. */
  answer?: string[];
}

const choosers: readonly Kind[] = ['if', 'case', 'pair', 'list', 'binary'];
const maxAlternatives = 64;
const constructors =
  /^(?:Ok|Some|Err|String|from|new|to_string|to_owned|into|Decimal|resolve|[sS]et|frozenset|list|tuple|sorted|Counter)$/;

/** The values of an expression that is made of literals alone. */
export function constantOf(node: SyntaxNode | undefined, source: SourceFile): string[] | undefined {
  if (!node) return undefined;
  const hasHoles = (part: SyntaxNode): boolean => /substitution|interpolation/.test(part.type);
  if ([...source.valueOf(node).walk()].some(hasHoles)) return undefined;
  const { names, literals, varies } = termsOf([node], source);
  const isFixed = !varies && names.every((name) => constructors.test(name) || name === 'stringify');
  return isFixed ? atomsOf(literals) : undefined;
}

export function answerOf(body: SyntaxNode | undefined, source: SourceFile): string[] | undefined {
  const last = statementsOf(body).at(-1);
  if (last?.kind === 'throw') return ['throws'];
  if (last?.kind === 'return') return constantOf(last.first, source);
  return constantOf(last?.kind === 'assign' ? assignedValue(last) : last, source);
}

/** The ways in which a condition can hold, as far as each compares with fixed values. */
function pinsOf(outer: SyntaxNode, source: SourceFile, wanted = true, depth = 0): Pins[] {
  const node = source.valueOf(outer);
  const { first, last } = node;
  if (!first || !last || depth > maxAlternatives) return [];
  if (isNegation(node)) return pinsOf(first, source, !wanted, depth + 1);
  const connective = connectiveOf(node);
  if (connective) {
    const [left = [], right = []] = [first, last].map((n) => pinsOf(n, source, wanted, depth + 1));
    const isEither = (connective === 'or') === wanted;
    if (isEither || left.length === 0 || right.length === 0) return [...left, ...right];
    return left.flatMap((a) => right.map((b) => join(a, b))).slice(0, maxAlternatives);
  }
  const operator = node.kind === 'call' ? lastName(node) : node.operator;
  if (!wanted) return /^!==?$/.test(operator) ? compared(first, last, source) : [];
  if (node.kind === 'binary') {
    if (operator === 'in') return [...among(last, first, source), ...compared(last, first, source)];
    return /^(?:===?|is)$/.test(operator) ? compared(first, last, source) : [];
  }
  const [subject, other] = [...argumentsOf(node).slice(0, 2), first.first].filter((n) => !!n);
  if (node.kind !== 'call' || !subject || !other) return [];
  const isMembership = /^(?:includes|has|contains)$/i.test(operator);
  const members = isMembership ? among(other, subject, source) : [];
  if (members.length > 0) return members;
  const isLikeness = isMembership || /equals?$|^(?:eq|is|starts_?with|HasPrefix)$/i.test(operator);
  return isLikeness ? compared(subject, other, source) : [];
}

function join(a: Pins, b: Pins): Pins {
  const length = a.length ?? b.length;
  return { values: [...a.values, ...b.values], subjects: [...a.subjects, ...b.subjects], length };
}

function among(list: SyntaxNode, subject: SyntaxNode, source: SourceFile): Pins[] {
  const value = source.valueOf(list);
  const items = value.kind === 'call' ? argumentsOf(value)[0] : value;
  if (items?.kind !== 'list') return [];
  return items.children
    .slice(0, maxAlternatives)
    .flatMap((item) => compared(subject, item, source));
}

function compared(a: SyntaxNode, b: SyntaxNode, source: SourceFile): Pins[] {
  const [left, right] = [a, b].map((side) => constantOf(side, source));
  const values = left ?? right;
  const subject = unwrap(left ? b : a);
  if (!values || (left && right)) return [];
  // `year % 4 === 0` and `typeof x === 'string'` describe a class of inputs, not one of them.
  const isRule = (node: SyntaxNode): boolean => /^(?:[%&]|typeof)$/.test(node.operator);
  if ([...source.valueOf(subject).walk()].some(isRule)) return [];
  const subjects = subject.all('name').map(({ text }) => text);
  const isLength = /^(?:len|length|size)$/.test(lastName(source.valueOf(subject)));
  return [isLength ? { values: [], length: Number(values[0]), subjects } : { values, subjects }];
}

/** A branch inside others is taken only when their values match too. */
function nestedPins(node: SyntaxNode, own: readonly Pins[], source: SourceFile): Pins[] {
  const chain = [node, ...node.ancestors()];
  const outerPins = chain.flatMap(({ parent, field }) => {
    const condition = field === 'consequence' && parent?.kind === 'if' && parent.child('condition');
    const pins = condition ? pinsOf(condition, source) : [];
    return pins.length === 1 ? pins : [];
  });
  return own.map((pins) => outerPins.reduce(join, pins));
}

/** The statement after an `if` that returns, which stands for its `else`. */
function fallThrough(node: SyntaxNode): SyntaxNode | undefined {
  if (statementsOf(node.child('consequence')).at(-1)?.kind !== 'return') return undefined;
  const statement = wrapped(node);
  const next = statement.parent?.children.find(({ start }) => start >= statement.end);
  return next?.kind === 'return' ? next : undefined;
}

function choicesAt(node: SyntaxNode, source: SourceFile): (Pins & Pick<Branch, 'answer'>)[] {
  const condition = node.kind === 'if' && node.child('condition');
  if (condition) {
    return (['consequence', 'alternative'] as const).flatMap((role) => {
      const body = node.child(role) ?? (role === 'alternative' ? fallThrough(node) : undefined);
      const pins = body ? pinsOf(condition, source, role === 'consequence') : [];
      if (pins.length === 0) return [];
      const answer = answerOf(body, source);
      return nestedPins(node, pins, source).map((each) => ({ ...each, answer }));
    });
  }
  const { first, last } = node;
  if (!first || !last) return [];
  const connective = connectiveOf(node);
  if (connective) {
    // `return x === 7 || …` answers true for 7, and `return … && x !== 7` answers false.
    const answer = connective === 'or';
    const pins = isResult(node) ? pinsOf(node, source, answer) : [];
    return pins.map((each) => ({ ...each, answer: [String(answer)] }));
  }
  if (node.kind === 'case') {
    const chooser = node.closest('switch');
    const subject = chooser?.child('value', 'subject');
    const isOpen = !subject || constantOf(subject, source);
    const labels = first.type === 'expression_list' ? first.children : [first];
    const pins = labels.flatMap((label) =>
      isOpen ? pinsOf(label, source) : compared(subject, label, source),
    );
    const answer = first === last ? undefined : answerOf(last, source);
    return pins.map((each) => ({ ...each, answer }));
  }
  const isRow = node.kind === 'list' && node.parent?.kind === 'list' && node.children.length === 2;
  if (!isRow && !(node.kind === 'pair' && node.parent?.kind === 'list')) return [];
  const isWord = node.kind === 'pair' && unwrap(first).type.endsWith('identifier');
  const values = isWord ? atomsOf([`"${keyOf(node)}`]) : constantOf(first, source);
  const answer = values && constantOf(last, source);
  return values && answer ? [{ values, subjects: [], answer }] : [];
}

export function branchesOf(source: SourceFile): Branch[] {
  return source.codeNodes.flatMap((node) => {
    if (!choosers.includes(node.kind)) return [];
    return choicesAt(node, source).map((choice) => {
      const result = choice.answer ?? shapeOf(node.child('consequence')).slice(0, 200);
      return { ...choice, node, key: JSON.stringify([choice.values, choice.length, result]) };
    });
  });
}
