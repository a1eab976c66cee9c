import { memoize } from '../../../support/memoize';
import type { Mark, TestDeclaration } from '../../language';
import {
  argumentsOf,
  assignedValue,
  dottedName,
  keyOf,
  lastName,
  stringOf,
  targetOf,
  truthOf,
  unwrap,
  valueAt,
} from '../../read';
import type { SyntaxNode, SyntaxTree } from '../../tree';
import { frameworkChainOf, isContinued, linksOf, rootOf } from './chains';

const declarer = /^([xf]?)(?:(it|test|specify)|describe|suite|context)$/;
const modifier =
  /^(?:skip|ignore|only|todo|fails|failing|fixme|each|for|concurrent|sequential|serial|shuffle|skipIf|runIf|if|extend|describe)$/;

interface Declaration extends Omit<TestDeclaration, 'suites'> {
  isTest: boolean;
}

function skipWhen(node: SyntaxNode, truth: boolean | undefined): Mark[] {
  if (truth === false) return [];
  return [{ kind: truth ? 'skip' : 'conditional-skip', node }];
}

/** What a chain such as `it.skipIf(slow).each(rows)` declares, before it is called. */
type Declarer = Pick<Declaration, 'isTest' | 'marks' | 'tables'>;

/** The call gives another declarer, as `test.skipIf(slow)` does, and declares nothing yet. */
function makesDeclarer(call: SyntaxNode): boolean {
  return call.first?.kind === 'member' && /^(?:extend|skipIf|runIf|if)$/.test(lastName(call));
}

/** The file's own names for a declarer, as in `const testOnUnix = isWindows ? test.skip : test`. */
const declarersIn = memoize((root: SyntaxNode) => {
  const known = new Map<string, Declarer>();
  for (const assignment of root.all('assign')) {
    const [target, value] = [targetOf(assignment), assignedValue(assignment)];
    if (target?.kind !== 'name' || !value) continue;
    const found = (value.kind !== 'call' || makesDeclarer(value)) && declarerOf(value, known);
    if (found) known.set(target.text, found);
  }
  return known;
});

function declarerOf(outer: SyntaxNode, known: ReadonlyMap<string, Declarer>): Declarer | undefined {
  const node = unwrap(outer);
  if (node.kind === 'if') return eitherDeclarer(node, known);
  const chain = frameworkChainOf(node);
  const [name = '', ...modifiers] = /^(?:t|tap|Deno)$/.test(chain[0] ?? '')
    ? chain.slice(1)
    : chain;
  const own = known.get(name);
  const [isDeclarer, prefix = '', test] = declarer.exec(name) ?? [];
  if (!(own ?? isDeclarer) || !modifiers.every((word) => modifier.test(word))) return undefined;
  const tables = linksOf(node)
    .filter((link) => link.kind === 'call' && /\.(?:each|for)$/.test(dottedName(link)))
    .flatMap(argumentsOf);
  return {
    isTest: (own?.isTest ?? test !== undefined) && !modifiers.includes('describe'),
    marks: [...(own?.marks ?? []), ...marksInChain(node, prefix, modifiers)],
    tables,
  };
}

function eitherDeclarer(
  choice: SyntaxNode,
  known: ReadonlyMap<string, Declarer>,
): Declarer | undefined {
  const [ifTrue, ifFalse] = choice.children.slice(1).map((side) => declarerOf(side, known));
  if (!ifTrue || !ifFalse) return undefined;
  const truth = truthOf(choice.child('condition'));
  if (truth !== undefined) return truth ? ifTrue : ifFalse;
  const marks = [...ifTrue.marks, ...ifFalse.marks].map(({ kind }): Mark => {
    return { kind: kind === 'skip' ? 'conditional-skip' : kind, node: choice };
  });
  return { ...ifTrue, marks };
}

function marksInChain(node: SyntaxNode, prefix: string, modifiers: readonly string[]): Mark[] {
  const marks: Mark[] = [];
  if (prefix === 'f' || modifiers.includes('only')) marks.push({ kind: 'focus', node });
  if (
    prefix === 'x' ||
    modifiers.some((word) => /^(?:skip|ignore|todo|fail\w+|fixme)$/.test(word))
  ) {
    marks.push({ kind: 'skip', node });
  }
  for (const link of linksOf(node).filter(({ kind }) => kind === 'call')) {
    const name = lastName(link);
    const truth = truthOf(argumentsOf(link)[0]);
    if (name === 'skipIf') marks.push(...skipWhen(link, truth));
    if (name === 'runIf' || name === 'if') {
      marks.push(...skipWhen(link, truth === undefined ? truth : !truth));
    }
  }
  return marks;
}

function marksInOptions(options: readonly SyntaxNode[]): Mark[] {
  const marks = ['skip', 'ignore', 'todo', 'fails', 'expectFailure'].flatMap((key) => {
    const value = valueAt(options, key) ?? options.find(({ text }) => text === key);
    return value ? skipWhen(value.parent ?? value, truthOf(value)) : [];
  });
  const only = valueAt(options, 'only');
  if (only && truthOf(only) !== false) marks.push({ kind: 'focus', node: only.parent ?? only });
  return marks;
}

function declarationOf(call: SyntaxNode): Declaration | undefined {
  if (call.kind !== 'call' || !call.first || isContinued(call) || makesDeclarer(call))
    return undefined;
  const declared = declarerOf(call.first, declarersIn(rootOf(call)));
  const [first, ...rest] = argumentsOf(call);
  if (!declared || !first) return undefined;
  const own = [first, ...rest].map(unwrap).find(({ kind }) => kind === 'function');
  const options = [first, ...rest].find(({ type }) => type === 'object')?.children ?? [];
  // Deno also takes everything in one object.
  const label = (first.type === 'object' && valueAt(options, 'name')) || first;
  const callback = own ?? valueAt(options, 'fn') ?? options.find((each) => keyOf(each) === 'fn');
  const marks = [...declared.marks, ...marksInOptions(options)];
  // A test without a function is pending.
  if (!callback && rest.length === 0) marks.push({ kind: 'skip', node: call });
  return {
    ...declared,
    title: label.kind === 'string' ? stringOf(label) : label === callback ? '' : label.text,
    node: call,
    body: callback?.child('body') ?? rest.at(-1),
    marks,
  };
}

export function tests({ root }: SyntaxTree): TestDeclaration[] {
  const declarations = new Map<SyntaxNode, Declaration>();
  const found: TestDeclaration[] = [];
  for (const node of root.walk()) {
    const own = declarationOf(node);
    if (!own) continue;
    declarations.set(node, own);
    if (!own.isTest) continue;
    const around = node.ancestors().flatMap((outer) => declarations.get(outer) ?? []);
    found.push({
      ...own,
      suites: around.map(({ title }) => title).reverse(),
      marks: [own, ...around].flatMap(({ marks }) => marks),
      tables: [own, ...around].flatMap(({ tables }) => tables),
    });
  }
  return found;
}
