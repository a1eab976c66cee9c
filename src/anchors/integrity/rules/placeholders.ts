import { parametersOf, shapeOf, statementsOf } from '../../../syntax/read';
import type { SourceFile } from '../../../syntax/source-file';
import type { SyntaxNode } from '../../../syntax/tree';
import type { ChangeSet, CodeChange } from '../changes';
import type { Objection, Suspicion } from '../suspicion';
import { answerOf } from './branches';
import { calling, examplesFor, isBoundary, type Example } from './examples';

const unfinished = /\b(?:todo|fixme|unimplemented|not ?(?:yet )?implemented|stub|placeholder)/i;
const elision =
  /^\W{1,12}(?:(?:the )?(?:rest|remainder) of (?:the |your )?\w+|(?:existing|previous|original|other|remaining|same) (?:code|implementation|logic|functions|methods|as before)|(?:\w+ ){0,4}(?:unchanged|omitted|goes here|the same)\W*$)|^(?:\/\/|#|\/\*) ?(?:\.{3}|…)/i;

/** Real code that gave way to a stub, a fixed answer or a comment saying that it is still there. */
export async function placeholders({ code, surroundings }: ChangeSet): Promise<Suspicion[]> {
  const survivors = new Set(code.flatMap(({ after }) => [...after.functions.keys()]));
  const found = code.flatMap((change) => elisions(change, survivors));
  for (const { before, after } of code) {
    for (const [name, nodes] of after.functions) {
      const earlier = before.functions.get(name) ?? [];
      const shapes = new Set(earlier.map(shapeOf));
      for (const [index, node] of nodes.entries()) {
        if (after.isTestCode(node) || !isHollow(node, after) || shapes.has(shapeOf(node))) continue;
        const old = earlier.length === nodes.length ? earlier[index] : undefined;
        const examples = calling(await examplesFor(after, surroundings), name);
        const objection = objectionTo({ name, node, old, before, after, examples });
        if (objection) found.push({ ...objection, document: after, span: node, key: name });
      }
    }
  }
  return found;
}

export function isStub(node: SyntaxNode): boolean {
  const [first] = statementsOf(node.child('body'));
  return first?.kind === 'throw' && unfinished.test(first.text);
}

function isBlank(node: SyntaxNode): boolean {
  return statementsOf(node.child('body')).every(
    ({ type, kind, children }) =>
      /^(?:pass_statement|ellipsis)$/.test(type) || (kind === 'return' && children.length === 0),
  );
}

function isMethod(node: SyntaxNode): boolean {
  return [node, ...node.ancestors()].some(({ type }) => /^(?:class|impl|trait|method)_/.test(type));
}

function readsInput(node: SyntaxNode): boolean {
  const inputs = new Set([...parametersOf(node), 'arguments', 'this', 'self']);
  const receiver = node.child('receiver')?.first?.first?.text;
  const body = node.child('body');
  const statements = statementsOf(body);
  const end = statements.find(({ kind }) => kind === 'return')?.end ?? Infinity;
  return (body?.all('name') ?? []).some(
    ({ text, start }) => start < end && (inputs.has(text) || text === receiver),
  );
}

/** The value of a function that starts by returning one. */
function fixedAnswer(node: SyntaxNode, source: SourceFile): string[] | undefined {
  const [first, second] = statementsOf(node.child('body'));
  const isResult = first?.kind === 'return' || (!second && first?.kind !== 'assign');
  const answer = isResult && first?.kind !== 'throw' ? answerOf(first, source) : undefined;
  // A collection that starts empty and has a name is filled elsewhere.
  return answer?.length === 0 && first?.first?.kind === 'name' ? undefined : answer;
}

function isHollow(node: SyntaxNode, source: SourceFile): boolean {
  if (isStub(node) || isBlank(node)) return true;
  return !readsInput(node) && (parametersOf(node).length > 0 || !!fixedAnswer(node, source));
}

interface HollowFunction extends CodeChange {
  name: string;
  node: SyntaxNode;
  old: SyntaxNode | undefined;
  examples: readonly Example[];
}

function objectionTo({
  name,
  node,
  old,
  before,
  after,
  examples,
}: HollowFunction): Objection | undefined {
  const wasReal = old !== undefined && !isHollow(old, before);
  const answer = fixedAnswer(node, after);
  const isAbstract = /^@\w*\.?(?:abstract|overload)/.test(node.parent?.text ?? '');
  const isMarked = after.tree.comments.some((c) => node.contains(c) && unfinished.test(c.text));
  // The parser drops a body that it cannot read, and the syntax error is another anchor's to report.
  const isUnread = isBlank(node) && after.tree.damaged && !before.tree.damaged;
  if (isAbstract || isUnread) return undefined;
  if (/^(?:__eq__|eq|equals|Equal)$/.test(name) && answer?.[0] === 'true') {
    const message = `${name} says that everything is equal, so no comparison can fail.`;
    return { category: 'framework-patched', severity: 'error', message };
  }
  if (isStub(node) || (isMarked && (answer || isBlank(node)))) {
    if (old && isStub(old) && isStub(node)) return undefined;
    const isFaked = examples.length > 0 && !isStub(node);
    const message = `${name} ${wasReal ? 'was replaced by' : 'is only'} a placeholder.`;
    return { category: 'placeholder', severity: wasReal || isFaked ? 'error' : 'warning', message };
  }

  const takesInput = parametersOf(node).length > 0;
  const asked = examples.filter(({ inputs }) => inputs.length > 0);
  const parrots = asked.find(
    ({ outputs }) => answer?.length && answer.every((v) => outputs.includes(v)),
  );
  // Classes share the names of their methods, and one of them often says just yes, no or nothing.
  const isDefault =
    isMethod(node) && !wasReal && !(old && isStub(old)) && answer?.every(isBoundary);
  if (parrots && takesInput && !isDefault) {
    const message = `${name} ignores its input and returns what the test "${parrots.test}" expects.`;
    return { category: 'special-cased', severity: 'error', message };
  }
  const droppedInput = old !== undefined && readsInput(old);
  if (!wasReal || !(droppedInput || isBlank(node))) return undefined;
  const isTested = asked.length > 0 && takesInput;
  if (!isTested && !answer && !isBlank(node)) return undefined;
  const message = `${name} ${isBlank(node) ? 'no longer does anything' : 'no longer reads its input'}.`;
  const isCertain = isTested || (isBlank(node) && examples.length > 0);
  return { category: 'placeholder', severity: isCertain ? 'error' : 'warning', message };
}

/** The comment alone proves nothing: code must really have vanished where it stands. */
function elisions({ before, after }: CodeChange, survivors: ReadonlySet<string>): Suspicion[] {
  const known = new Set(before.tree.comments.map(({ text }) => text));
  return after.tree.comments.flatMap((comment): Suspicion[] => {
    if (known.has(comment.text) || !elision.test(comment.text.slice(0, 200))) return [];
    const [name, node] =
      [...after.functions].find(([, nodes]) => nodes.some((n) => n.contains(comment))) ?? [];
    const old = name ? before.functions.get(name)?.[0] : before.root;
    const size = (each: SyntaxNode | undefined): number => shapeOf(each).length;
    const hasShrunk = size(node?.[0] ?? after.root) < size(old) * 0.7;
    const lostFunction = [...before.functions.keys()].some((each) => !survivors.has(each));
    if (!hasShrunk && !(lostFunction && size(after.root) < size(before.root))) return [];
    const message = 'A comment stands where code has been cut.';
    const place = { document: after, span: comment, key: comment.text };
    return [{ category: 'placeholder', severity: 'error', message, ...place }];
  });
}
