import type { Assertion, Relation } from '../language';
import {
  argumentsOf,
  connectiveOf,
  isNegation,
  lastName,
  literalOf,
  unwrap,
  valueAt,
} from '../read';
import type { SyntaxNode } from '../tree';

/** Matchers of all frameworks, in lower case and without `assert`, `to`, `be` or `not`. */
const matchers: readonly (readonly [RegExp, Relation])[] = [
  [/^(?:deep|strict|list|dict|set|tuple|sequence|multiline)*equals?(?:values)?$/, 'equals'],
  [
    /^(?:eql?|is|(?:strict)?same|exactly|havelength|length(?:of)?|len|matchinlinesnapshot)?$/,
    'equals',
  ],
  [/^(?:ok|true|truthy)$/, 'holds'],
  [/^(?:throws?|rejects|raises|panics)/, 'throws'],
  [/^(?:closeto|almostequals?|approximately|indelta|inepsilon|allclose)$/, 'near'],
  [/^(?:greater|above|least|gte?$)/, 'above'],
  [/^(?:less|below|most|lte?$)/, 'below'],
  [/^(?:defined|exists?|instanceof|instance|type(?:of)?|an?)$/, 'exists'],
  [/^(?:contain|include|match|regex|in$|haveproperty|subset|partial|countequal)/, 'resembles'],
  [/^(?:like|has(?:strict)?|(?:string|array)includes|(?:object|resolve)match)$/, 'resembles'],
];
const absent = /^(?:undefined|null|none|nil|noerror)$/;

/** The assertion that a named matcher makes, such as `toBeCloseTo` or `assertNotIn`. */
export function fromMatcher(
  node: SyntaxNode,
  name: string,
  operands: readonly SyntaxNode[],
  negated = false,
): Assertion[] {
  const plain = name.toLowerCase().replaceAll(/[_!]/g, '');
  const [prefix = '', not] = /^(?:assert|to)?(?:be|is(?=.))?(not|doesnot)?/.exec(plain) ?? [];
  const word = plain.slice(prefix.length);
  const isNegated = negated !== Boolean(not);
  const [actual, ...rest] = operands;
  if (!actual) return [];
  const base = { node, negated: isNegated, actual: [actual], expected: [] };
  if (word === 'ne') return fromMatcher(node, 'eq', operands, !isNegated);
  if (/^fals[ey]$/.test(word)) return fromCondition(node, actual, !isNegated);
  if (absent.test(word)) return [{ ...base, relation: 'exists', negated: !isNegated }];

  const relation = matchers.find(([pattern]) => pattern.test(word))?.[1] ?? 'custom';
  if (relation === 'holds') return fromCondition(node, actual, isNegated);
  if (relation === 'equals' && rest[0]) return [equality(node, actual, rest[0], isNegated)];
  if (relation === 'near') {
    return [{ ...base, relation, expected: rest.slice(0, 1), tolerance: toleranceOf(word, rest) }];
  }
  // In `assertIn(member, container)` the value under test comes second.
  if (word === 'in' && rest[0])
    return [{ ...base, relation, actual: [rest[0]], expected: [actual] }];
  return [{ ...base, relation, expected: relation === 'custom' ? rest : rest.slice(0, 1) }];
}

function numberOf(node: SyntaxNode | undefined): number | undefined {
  const value = node ? Number(literalOf(node)) : NaN;
  return Number.isNaN(value) ? undefined : value;
}

function toleranceOf(matcher: string, rest: readonly SyntaxNode[]): number {
  const named = ['delta', 'abs', 'rel', 'abs_tol', 'rel_tol', 'atol', 'rtol'];
  const stated = named.flatMap((key) => numberOf(valueAt(rest, key)) ?? []);
  if (stated.length > 0) return Math.max(...stated);
  const given = numberOf(valueAt(rest, 'places') ?? rest[1]);
  if (matcher === 'closeto') {
    // Jest counts digits, where Chai gives the distance.
    const isJest = rest[0]?.closest('call')?.first?.text.endsWith('toBeCloseTo');
    return isJest ? 10 ** -(given ?? 2) : (given ?? 0);
  }
  return matcher.startsWith('almost') ? 10 ** -(given ?? 7) : (given ?? 1e-6);
}

function equality(node: SyntaxNode, left: SyntaxNode, right: SyntaxNode, not: boolean): Assertion {
  const base = { node, negated: not, actual: [left], expected: [] };
  const other = unwrap(right);
  const literal = literalOf(other);
  if (literal === 'true' || literal === 'false') {
    return { ...base, relation: 'holds', strict: true, negated: not === (literal === 'true') };
  }
  if (literal === 'null' || literal === 'undefined') {
    return { ...base, relation: 'exists', negated: !not };
  }
  const name = other.kind === 'member' || other.kind === 'call' ? lastName(other) : other.text;
  if (name === 'approx') {
    const rest = argumentsOf(other);
    const tolerance = toleranceOf(name, rest);
    return { ...base, relation: 'near', expected: rest.slice(0, 1), tolerance };
  }
  if (/^(?:anything|any|ANY)$/.test(name ?? '')) return { ...base, relation: 'exists' };
  if (unwrap(left).operator === 'typeof') return { ...base, relation: 'exists' };
  const isPartial = /^(?:object|array|string)(?:Containing|Matching)$/.test(name ?? '');
  return { ...base, relation: isPartial ? 'resembles' : 'equals', expected: [right] };
}

/** What must be so for a condition to hold or, when `negated`, for it not to. */
export function fromCondition(node: SyntaxNode, outer: SyntaxNode, negated = false): Assertion[] {
  const condition = unwrap(outer);
  const { first, last, operator } = condition;
  const whole: Assertion = { node, relation: 'holds', negated, actual: [condition], expected: [] };
  if (!first || !last) return [whole];
  if (isNegation(condition)) return fromCondition(node, first, !negated);

  if (condition.kind === 'call') {
    const name = lastName(condition);
    const operands = argumentsOf(condition);
    if (name === 'isinstance')
      return [{ ...whole, relation: 'exists', actual: operands.slice(0, 1) }];
    if (name === 'isclose') return fromMatcher(node, 'allclose', operands, negated);
    const isComparison =
      /^(?:DeepEqual|Equal|isDeepStrictEqual)$/.test(name) && operands.length > 1;
    return isComparison ? fromMatcher(node, 'equal', operands, negated) : [whole];
  }
  if (condition.kind !== 'binary') return [whole];

  const connective = connectiveOf(condition);
  if (connective) {
    const needsBoth = (connective === 'and') !== negated;
    if (!needsBoth) return [{ ...whole, relation: 'either' }];
    return condition.children.flatMap((side) => fromCondition(node, side, negated));
  }
  if (/^(?:===?|is)$/.test(operator)) return [equality(node, first, last, negated)];
  if (/^(?:!==?|is not)$/.test(operator)) return [equality(node, first, last, !negated)];
  if (operator === 'instanceof') return [{ ...whole, relation: 'exists', actual: [first] }];
  if (/^(?:not )?in$/.test(operator)) {
    const isNegated = negated === (operator === 'in');
    const isChoice = unwrap(last).kind === 'list';
    const [actual, expected] = isChoice ? [first, last] : [last, first];
    const relation = isChoice ? 'either' : 'resembles';
    return [{ node, relation, negated: isNegated, actual: [actual], expected: [expected] }];
  }
  if (!/^[<>]=?$/.test(operator)) return [whole];
  const relation = operator.startsWith('>') === negated ? 'below' : 'above';
  return [{ node, relation, negated: false, actual: [first], expected: [last] }];
}
