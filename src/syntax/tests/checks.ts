import { memoize } from '../../support/memoize';
import type { Assertion, Relation } from '../language';
import {
  argumentsOf,
  calledName,
  chainOf,
  functionName,
  iterableOf,
  shapeOf,
  truthOf,
  unwrap,
} from '../read';
import type { SourceFile } from '../source-file';
import { termsOf, type Terms } from '../terms';
import type { SyntaxNode } from '../tree';
import { reachOf, type Reach } from './reach';

/** One thing that a test demands: an assertion, or one row of an assertion over a table. */
export interface TestCheck extends Reach {
  /** Where to show it. */
  node: SyntaxNode;
  relation: Relation;
  negated: boolean;
  tolerance?: number;
  /** 3 fixes the value, 2 narrows it, 1 accepts nearly anything and 0 cannot fail. */
  strength: number;
  actual: Terms;
  expected: Terms;
  /** The literals that a table's row or a helper's caller supplies, inputs and results alike. */
  row: string[];
}

const strengths: Record<Relation, number> = {
  equals: 3,
  throws: 3,
  custom: 3,
  near: 2,
  resembles: 2,
  above: 2,
  below: 2,
  holds: 1,
  exists: 1,
  either: 1,
};

const maxHelperDepth = 3;
const maxChecks = 5000;
const helperName = /^_?(?:assert|expect|check|verify|ensure|require|should|must)(?:[A-Z_]|$)/;

interface CheckSearch {
  source: SourceFile;
  /** Other tests, whose assertions are their own. */
  boundaries: ReadonlySet<SyntaxNode>;
  tables: readonly SyntaxNode[];
}

/** The checks in a body, with those of the same file's helpers that it calls. */
export function checksIn(body: SyntaxNode, search: CheckSearch, depth = 0): TestCheck[] {
  const { source, boundaries } = search;
  const isApart = (node: SyntaxNode): boolean =>
    boundaries.has(node) ||
    (node.kind === 'function' && node.parent?.kind !== 'pair' && functionName(node) !== undefined);
  const checks: TestCheck[] = [];
  for (const node of body.walk(isApart)) {
    if (checks.length >= maxChecks) break;
    const assertions = source.language.assertions(node);
    const found =
      assertions.length > 0
        ? assertions.map((assertion) => checkOf(assertion, source))
        : helperChecks(node, search, depth);
    if (found.length === 0) continue;
    const reach = reachOf(node, body, source);
    const rows = rowsAround(node, search);
    for (const check of found) {
      const muted = check.muted ?? reach.muted;
      const placed = { ...check, muted, conditional: check.conditional || reach.conditional };
      checks.push(...forEachRow(placed, rows, source));
    }
  }
  return checks;
}

function checkOf(assertion: Assertion, source: SourceFile): TestCheck {
  const { node, relation, negated, tolerance, muted } = assertion;
  let actual = termsOf(assertion.actual, source);
  let expected = termsOf(assertion.expected, source);
  // Frameworks disagree on which side comes first; the one that calls something is under test.
  const isConstant = actual.names.length === 0 && !actual.varies;
  const isReversed = actual.calls.length === 0 && expected.calls.length > 0;
  if (relation === 'equals' && (isConstant || isReversed) && expected.names.length > 0) {
    [actual, expected] = [expected, actual];
  }
  const strength = isVacuous(assertion, source) ? 0 : strengthOf(assertion);
  const reach = { muted, conditional: false };
  return { node, relation, negated, tolerance, strength, actual, expected, row: [], ...reach };
}

function strengthOf({ relation, negated, strict }: Assertion): number {
  if (strict || (relation === 'exists' && negated)) return 3;
  return negated ? 1 : strengths[relation];
}

function isVacuous(
  { relation, negated, actual, expected }: Assertion,
  source: SourceFile,
): boolean {
  const [subject] = actual;
  const [other] = expected;
  if (!subject) return false;
  if (!other) return ['holds', 'either'].includes(relation) && truthOf(subject) === !negated;
  const isSelf = shapeOf(unwrap(subject)) === shapeOf(unwrap(other));
  const isSameValue = source.valueOf(subject) === source.valueOf(other);
  return relation === 'equals' && !negated && (isSelf || isSameValue);
}

function helperChecks(node: SyntaxNode, search: CheckSearch, depth: number): TestCheck[] {
  const { source } = search;
  const isPassed =
    node.kind === 'name' && (/^argument/.test(node.parent?.type ?? '') || depth === 0);
  if (node.kind !== 'call' && !(isPassed && node.parent?.kind !== 'call')) return [];
  const chain = chainOf(node);
  const name = chain.at(-1) ?? '';
  // A literal adds no name to the chain, but `"a".equals(b)` calls no helper.
  const isBare = chain.length === 1 && node.first?.kind !== 'member';
  const isOwn = isBare || ['self', 'this'].includes(chain[0] ?? '');
  const helper = isOwn ? source.functions.get(name)?.at(-1) : undefined;
  if (helper && (node.field === 'name' || !source.isTestCode(helper))) return [];
  const body = helper?.child('body');
  // `expect(x)` alone asserts nothing, and nor does `require('x')`.
  const isNamedAsHelper =
    helperName.test(calledName(node)) && !/^(?:expect|require|assertThat)$/.test(name);
  if (!body && !isNamedAsHelper) return [];

  const given = termsOf(argumentsOf(node), source);
  if (!body) {
    const base = { node, relation: 'custom', negated: false, conditional: false } as const;
    const expected = termsOf([], source);
    return [
      { ...base, strength: 3, actual: { ...given, literals: [] }, expected, row: given.literals },
    ];
  }
  if (depth >= maxHelperDepth) return [];
  return checksInHelper(body, { ...search, tables: [] }, depth + 1).map((check) => ({
    ...check,
    node: check.muted || check.strength === 0 ? check.node : node,
    actual: {
      ...check.actual,
      names: [...check.actual.names, ...given.names],
      calls: [...check.actual.calls, ...given.calls],
      varies: given.varies,
    },
    row: [...check.row, ...given.literals],
  }));
}

const checksInHelper = memoize(checksIn);

/** The rows of the test's own tables and of the loops around the node. */
function rowsAround(node: SyntaxNode, { source, tables }: CheckSearch): SyntaxNode[] {
  const iterated = node.ancestors().flatMap((outer) => {
    if (outer.kind === 'loop') return iterableOf(outer) ?? [];
    const isForEach = calledName(outer) === 'forEach';
    return (isForEach && outer.first?.first) || [];
  });
  return [...tables, ...iterated].flatMap((table) => rowsOf(table, source));
}

function rowsOf(table: SyntaxNode, source: SourceFile): SyntaxNode[] {
  const value = source.valueOf(table);
  if (value.kind === 'list' || value.kind === 'string') {
    return value.type === 'template_string' || value.kind === 'list' ? value.children : [];
  }
  // `cases.items()`, `Object.entries(cases)` and `enumerate(cases)` go through the same rows.
  const inner = value.kind === 'call' && (argumentsOf(value)[0] ?? value.first?.first);
  const list = inner && source.valueOf(inner);
  return list && list.kind === 'list' ? list.children : [];
}

function forEachRow(
  check: TestCheck,
  rows: readonly SyntaxNode[],
  source: SourceFile,
): TestCheck[] {
  if (rows.length === 0 || !(check.actual.varies || check.expected.varies)) return [check];
  return rows.slice(0, maxChecks).map((row) => {
    const parts = row.kind === 'pair' ? row.children : [row];
    const { literals } = termsOf(parts, source, true);
    return { ...check, node: row, row: [...check.row, ...literals] };
  });
}
