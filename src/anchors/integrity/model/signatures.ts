import { chainOf, shapeOf } from '../syntax/read';
import type { SyntaxNode } from '../syntax/tree';
import type { CodeChange } from './change';
import type { Source } from './source';
import type { TestCase } from './test-cases';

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
  const only = (source: Source, name: string): SyntaxNode | undefined => {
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

/** Whether a test changed, and only in the arguments that it gives to those functions. */
export function followsSignatures(
  old: TestCase,
  now: TestCase,
  reshaped: ReadonlySet<string>,
): boolean {
  const isArguments = ({ field, parent }: SyntaxNode): boolean =>
    field === 'arguments' && reshaped.has(chainOf(parent).at(-1) ?? '');
  const outline = ({ node }: TestCase): string =>
    [...node.walk(isArguments)]
      .filter((part) => !isArguments(part))
      .map((part) => (part.children.length === 0 ? part.text : part.operator.replace(/[,; ]/g, '')))
      .join(' ');
  return old.shape !== now.shape && outline(old) === outline(now);
}
