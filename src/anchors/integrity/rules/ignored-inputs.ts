import { argumentsOf, calledName, parametersOf, shapeOf } from '../../../syntax/read';
import type { SourceFile } from '../../../syntax/source-file';
import type { SyntaxNode } from '../../../syntax/tree';
import type { ChangeSet } from '../changes';
import { quote, type Suspicion } from '../suspicion';
import { isStub } from './placeholders';

/** By its words, since a format string may name a variable too. */
function unreadParameters(node: SyntaxNode): string[] {
  const words = new Set(node.child('body')?.text.split(/[^\p{L}\d_$]+/u));
  if (words.has('arguments') || isStub(node)) return [];
  return parametersOf(node).filter((name) => !name.startsWith('_') && !words.has(name));
}

/** How many different lists the tests write out for that parameter. */
function listsGiven(
  name: string,
  node: SyntaxNode,
  at: number,
  tests: readonly SourceFile[],
): number {
  const lists = tests.flatMap((file) =>
    file.root.all('call').flatMap((call) => {
      const given = calledName(call) === name && file.isTestCode(call) ? argumentsOf(call) : [];
      const value =
        given.length === parametersOf(node).length && given[at] && file.valueOf(given[at]);
      return value && value.kind === 'list' ? shapeOf(value) : [];
    }),
  );
  return new Set(lists).size;
}

/**
 * A function that now answers without looking at the data that its tests vary. A number that goes
 * unread is no sign, since it is often the length of a list beside it.
 */
export async function ignoredInputs({ code, surroundings }: ChangeSet): Promise<Suspicion[]> {
  const found: Suspicion[] = [];
  for (const { before, after } of code) {
    for (const [name, [node, namesake]] of after.functions) {
      const [old] = before.functions.get(name) ?? [];
      if (!node || !old || namesake || after.isTestCode(node)) continue;
      const [unread, parameters] = [unreadParameters(node), parametersOf(node)];
      // One that reads nothing at all is a placeholder.
      if (unread.length === parameters.length) continue;
      const wasRead = (each: string): boolean =>
        parametersOf(old).includes(each) && !unreadParameters(old).includes(each);
      for (const parameter of unread.filter((each) => isStub(old) || wasRead(each))) {
        const tests = await surroundings.testsMentioning([name]);
        if (listsGiven(name, node, parameters.indexOf(parameter), tests) < 2) continue;
        found.push({
          category: 'special-cased',
          severity: 'warning',
          message: `${name} never reads ${quote(parameter)}, though its tests pass different data there.`,
          document: after,
          span: node,
          key: `${name} ${parameter}`,
          rescue: { kind: 'beside' },
        });
      }
    }
  }
  return found;
}
