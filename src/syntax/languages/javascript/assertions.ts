import type { Assertion } from '../../language';
import { argumentsOf, lastName, parametersOf, wrapped } from '../../read';
import { fromCondition, fromMatcher } from '../../tests/assertions';
import type { SyntaxNode } from '../../tree';
import { frameworkChainOf, isContinued, linksOf } from './chains';

/** `expect(actual)…`, in the styles of Jest, Vitest and Chai. */
function expectation(node: SyntaxNode, chain: readonly string[]): Assertion[] {
  const start = linksOf(node).find(({ kind }) => kind === 'call');
  if (!start || start === node || !/^expect(?:,soft|,poll)?$/.test(frameworkChainOf(start).join()))
    return [];
  const matcher = chain.at(-1) ?? '';
  // Only Chai asserts by reading a property.
  if (node.kind === 'member' && /^(?:to[A-Z]|not$)/.test(matcher)) return [];
  const operands = [...argumentsOf(start).slice(0, 1), ...argumentsOf(node)];
  const isDropped = node.parent?.type === 'expression_statement';
  const isAsync = chain.includes('rejects') || chain.includes('resolves');
  const muted = isAsync && isDropped ? 'it is no longer awaited' : undefined;
  return fromMatcher(node, matcher, operands, chain.includes('not')).map((found) => ({
    ...found,
    muted,
  }));
}

/** Node's functions, imported one by one, and those of Deno's standard library. */
const bareAssertion =
  /^(?:(?:not)?(?:deep)?(?:strict)?equal|ok|throws|rejects|assert(?:Not)?(?:(?:Strict|Almost)?Equals|(?:Object)?Match|(?:String|Array)Includes|(?:Greater|Less)(?:OrEqual)?|InstanceOf|Exists|False|Throws|Rejects))$/i;
/** The methods of the object that AVA, tap and tape hand to a test. */
const contextAssertion =
  /^(?:is|not|true|false|truthy|falsy|like|type|error|resolves|resolveMatch|strictNotSame|(?:not)?(?:ok|regex|has(?:Strict)?|match(?:Only|Strict)?|(?:deep|strict){0,2}(?:equal|same))|(?:not|doesNot)?throws?(?:Async)?|rejects|(?:match)?snapshot)$/i;

/** By custom it is `t`. Under another name, it is known as the parameter of a test's function. */
function isContext(name: string, node: SyntaxNode): boolean {
  const declares = (outer: SyntaxNode): boolean =>
    outer.kind === 'function' &&
    parametersOf(outer)[0] === name &&
    /^(?:test|serial|macro)$/.test(lastName(outer.parent?.parent));
  return name === 't' || name === 'tap' || node.ancestors().some(declares);
}

export function assertions(node: SyntaxNode): Assertion[] {
  if (node.kind === 'if') return guardAssertions(node);
  if (!['call', 'member'].includes(node.kind)) return [];
  const chain = frameworkChainOf(node);
  const [head = '', second] = chain;
  if (head === 'expect') return isContinued(node) ? [] : expectation(node, chain);
  if (node.kind !== 'call') return [];
  const matcher = chain.at(-1) ?? '';
  const isAssert = head === 'assert' || (second === 'assert' && head !== 'console');
  const isBare = chain.length === 1 && bareAssertion.test(matcher);
  const isOfContext = chain.length === 2 && contextAssertion.test(matcher) && isContext(head, node);
  if (!(isAssert || isBare || isOfContext) || node.first?.first?.kind === 'call') return [];
  const name = ['assert', 'strict'].includes(matcher)
    ? 'ok'
    : matcher.replace('strictNot', 'notStrict');
  // A test's own context waits for its promises.
  const isDropped =
    /rejects$/i.test(name) && !isOfContext && node.parent?.type === 'expression_statement';
  const muted = isDropped ? 'it is no longer awaited' : undefined;
  return fromMatcher(node, name, argumentsOf(node)).map((found) => ({ ...found, muted }));
}

/** `if (wrong) throw …`, as tests without a framework have it. */
function guardAssertions(node: SyntaxNode): Assertion[] {
  const condition = node.child('condition');
  const consequence = node.child('consequence');
  const statement = consequence?.kind === 'block' ? consequence.last : consequence;
  const isGuard = statement?.kind === 'throw' && wrapped(node).parent?.kind === 'block';
  return condition && isGuard ? fromCondition(node, condition, true) : [];
}
