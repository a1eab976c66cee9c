import { groupBy } from '../../../support/group-by';
import { lastName, parametersOf, shapeOf, stringOf } from '../../../syntax/read';
import type { SourceFile } from '../../../syntax/source-file';
import { includesAll, isSame } from '../../../syntax/terms';
import type { TestCheck } from '../../../syntax/tests/checks';
import { isLive, testsOf, type TestCase } from '../../../syntax/tests/test-cases';
import type { SyntaxNode } from '../../../syntax/tree';
import type { CodeChange } from '../changes';

/** The names that the code under test had before the changes and has nowhere in them after. */
export function retiredNames(code: readonly CodeChange[]): Set<string> {
  const isDefinition = ({ field = '', parent }: SyntaxNode): boolean =>
    ['name', 'key', 'left'].includes(field) && !/scoped|binary|operator/.test(parent?.type ?? '');
  const defined = code.flatMap(({ before }) => before.codeNodes.filter(isDefinition));
  const names = new Set(defined.map(({ text }) => text));
  const declared = defined.filter(({ parent }) => parent?.type === 'function_declaration');
  const functions = new Set(declared.map(({ text }) => text));
  for (const { type, text } of code.flatMap(({ after }) => after.codeNodes)) {
    // A property may share its name with a function that is gone.
    const isNamesake = type === 'property_identifier' && functions.has(text);
    if (type.includes('identifier') && !isNamesake) names.delete(text);
  }
  return names;
}

/** The options, fields and parameters that the code under test had, and mentions no longer. */
export function retiredOptions(code: readonly CodeChange[]): Set<string> {
  const namesIn = (node: SyntaxNode): string[] => {
    if (node.kind === 'function') return parametersOf(node);
    if (node.kind === 'member') return node.last ? [node.last.text] : [];
    return /^(?:field_identifier|shorthand_property_identifier_pattern)$/.test(node.type)
      ? [node.text]
      : [];
  };
  const options = new Set(code.flatMap(({ before }) => before.codeNodes.flatMap(namesIn)));
  for (const node of code.flatMap(({ after }) => after.codeNodes)) {
    if (node.kind === 'string') options.delete(stringOf(node));
    else if (node.children.length === 0) options.delete(node.text);
  }
  return options;
}

export function valuesOf({ actual, expected, row }: TestCheck): string[] {
  return [...actual.literals, ...expected.literals, ...row];
}

export function expectationOf({ expected }: TestCheck): string[] {
  return [...expected.literals, ...expected.names];
}

/** Compares checks by what they demand rather than by how they are written. */
export class CheckMatcher {
  /** `retired` names have left the code, so a check cannot be blamed for dropping them. */
  constructor(readonly retired: ReadonlySet<string>) {}

  /** Whether both look at the same thing, whatever they expect of it. */
  sameSubject(old: TestCheck, now: TestCheck): boolean {
    if (!this.callsSame(old, now)) return false;
    if (old.row.length === 0 && now.row.length === 0) {
      return isSame(old.actual.literals, now.actual.literals);
    }
    // A row does not say which of its values is the result, but it usually comes last.
    const inputs = old.row.length > 0 ? old.row.slice(0, -1) : old.actual.literals;
    return includesAll(valuesOf(now), inputs);
  }

  /** Whether `now` makes the same call and goes on from its result, as `f(1).startsWith('a')` does. */
  looksInto(old: TestCheck, now: TestCheck): boolean {
    const isCall = old.actual.calls.length > 0 && this.callsSame(old, now);
    return isCall && includesAll(now.actual.literals, old.actual.literals);
  }

  /** Whether `now` demands at least what `old` did. */
  keeps(old: TestCheck, now: TestCheck): boolean {
    if (!isLive(now) || (now.conditional && !old.conditional)) return false;
    return this.demandsSame(old, now);
  }

  /** As `keeps`, but whether or not `now` ever runs. */
  demandsSame(old: TestCheck, now: TestCheck): boolean {
    if (!this.callsSame(old, now) || (now.tolerance ?? 0) > (old.tolerance ?? 0)) return false;
    const isAlike = old.relation === now.relation && old.negated === now.negated;
    if (old.row.length > 0 || now.row.length > 0) {
      const isAsStrong = isAlike || now.strength >= old.strength;
      return isAsStrong && includesAll(valuesOf(now), valuesOf(old));
    }
    if (!isSame(old.actual.literals, now.actual.literals)) return false;
    const expectation = expectationOf(old).filter((name) => !this.retired.has(name));
    if (isAlike && old.relation === 'equals') {
      const names = old.expected.names.filter((name) => !this.retired.has(name));
      const hasSameValues = isSame(old.expected.literals, now.expected.literals);
      return hasSameValues && includesAll(now.expected.names, names);
    }
    const isMoreSpecific = includesAll(expectationOf(now), expectation);
    if (isAlike) return isMoreSpecific;
    const isFlipped = old.relation === now.relation;
    return !isFlipped && now.strength > old.strength && (isMoreSpecific || old.relation !== 'near');
  }

  /** Whether a check is about something that the code no longer has. */
  isRetired({ actual }: TestCheck): boolean {
    return actual.names.some((name) => this.retired.has(name));
  }

  private callsSame(old: TestCheck, now: TestCheck): boolean {
    const { names } = now.actual;
    return old.actual.names.every((name) => this.retired.has(name) || names.includes(name));
  }
}

export interface Lineage {
  /** Each test of the earlier state, with what it has become. */
  successors: Map<TestCase, TestCase | undefined>;
  /** The tests that are new, or not as they were. Lost checks may have moved there. */
  touched: TestCase[];
  after: TestCase[];
}

const identities: readonly ((test: TestCase) => string)[] = [
  ({ source, fullTitle, shape }) => [source.path, fullTitle, shape].join('\0'),
  ({ source, fullTitle }) => [source.path, fullTitle].join('\0'),
  ({ title, shape }) => [title, shape].join('\0'),
  ({ shape, node }) => shape || String(node.start),
  ({ title }) => title,
];

const maxGuesses = 250_000;

/** Follows each test through renames and moves: by its name, its body, then its checks. */
export function traceTests(code: readonly CodeChange[], matcher: CheckMatcher): Lineage {
  const before = code.flatMap((change) => testsOf(change.before));
  const after = code.flatMap((change) => testsOf(change.after));
  const successors = new Map<TestCase, TestCase | undefined>(before.map((t) => [t, undefined]));
  const unclaimed = new Set(after);
  const claim = (old: TestCase, now: TestCase | undefined): void => {
    if (now && unclaimed.delete(now)) successors.set(old, now);
  };
  const orphans = (): TestCase[] => before.filter((test) => !successors.get(test));

  for (const identify of identities) {
    const groups = groupBy([...unclaimed].reverse(), identify);
    for (const test of orphans()) claim(test, groups.get(identify(test))?.pop());
  }
  if (orphans().length * unclaimed.size <= maxGuesses) {
    for (const test of orphans()) {
      const resembles = ({ checks }: TestCase): boolean =>
        test.checks.some((old) => checks.some((now) => matcher.sameSubject(old, now)));
      claim(test, [...unclaimed].find(resembles));
    }
  }
  const touched = new Set(after);
  for (const [old, now] of successors) {
    if (now?.shape === old.shape && now.checks.length === old.checks.length) touched.delete(now);
  }
  return { successors, after, touched: [...touched] };
}

/** An optional parameter at the end changes no call, and may be a switch for the tests alone. */
function keepsCalls(old: SyntaxNode, now: SyntaxNode): boolean {
  const [before = [], after = []] = [old, now].map((each) => each.child('parameters')?.children);
  const isOptional = ({ type, tokens }: SyntaxNode): boolean =>
    /optional|default|splat|variadic|separator/.test(type) || tokens.includes('=');
  return (
    before.every((parameter, at) => shapeOf(parameter) === shapeOf(after[at])) &&
    after.slice(before.length).every(isOptional)
  );
}

/** The functions under test that must now be called in another way. */
export function reshapedFunctions(code: readonly CodeChange[]): Set<string> {
  const only = (source: SourceFile, name: string): SyntaxNode | undefined => {
    const [node, another] = source.functions.get(name) ?? [];
    return node && !another && !source.isTestCode(node) ? node : undefined;
  };
  return new Set(
    code.flatMap(({ before, after }) =>
      [...before.functions.keys()].filter((name) => {
        const [old, now] = [only(before, name), only(after, name)];
        return old && now && !keepsCalls(old, now);
      }),
    ),
  );
}

/** The values among arguments, however they are named or packed. A computed one stays whole. */
function valuesIn(args: SyntaxNode): string[] {
  const isWhole = ({ kind, children }: SyntaxNode): boolean =>
    children.length === 0 || ['string', 'binary', 'unary'].includes(kind);
  const isKey = (node: SyntaxNode): boolean =>
    node.parent?.kind === 'pair' && node !== node.parent.last;
  return [...args.walk(isWhole)]
    .filter((node) => node !== args && isWhole(node) && !isKey(node))
    .map(shapeOf);
}

/** Whether a test changed only by adding, dropping or repacking arguments of those functions. */
export function followsSignatures(
  old: TestCase,
  now: TestCase,
  reshaped: ReadonlySet<string>,
): boolean {
  const isArguments = ({ field, parent }: SyntaxNode): boolean =>
    field === 'arguments' && reshaped.has(lastName(parent));
  const partsOf = ({ node }: TestCase): SyntaxNode[] => [...node.walk(isArguments)];
  const outline = (test: TestCase): string =>
    partsOf(test)
      .filter((part) => !isArguments(part))
      .map((part) => (part.children.length === 0 ? part.text : part.operator.replace(/[,; ]/g, '')))
      .join(' ');
  if (old.shape === now.shape || outline(old) !== outline(now)) return false;

  const inputsOf = (test: TestCase): string[][] => partsOf(test).filter(isArguments).map(valuesIn);
  const inputs = inputsOf(now);
  return inputsOf(old).every((before, call) => {
    const after = inputs[call] ?? [];
    return includesAll(after, before) || includesAll(before, after);
  });
}
