import { posix } from 'node:path';
import {
  argumentsOf,
  calledName,
  dottedName,
  literalOf,
  ownerName,
  shapeOf,
  statementsOf,
  unwrap,
} from '../../../syntax/read';
import type { SourceFile } from '../../../syntax/source-file';
import { termsOf } from '../../../syntax/terms';
import { testsOf } from '../../../syntax/tests/test-cases';
import type { SyntaxNode } from '../../../syntax/tree';
import { introduced, type ChangeSet, type Sighting } from '../changes';
import { quote, type Suspicion } from '../suspicion';
import { calling, examplesFor } from './examples';

const entryPoint = /^(?:main|cli|run|start|shutdown|exit|usage)/i;
const exitHook = /^(?:process\.(?:on|once)|atexit\.register)$/;

function successfulExits(source: SourceFile): Sighting[] {
  return source.root.all('call').flatMap((node) => {
    // `atexit.register(os._exit, 0)` is a call of `os._exit(0)`, made later.
    const isDeferred = source.qualifiedName(node) === 'atexit.register';
    const [callee, status] = isDeferred ? argumentsOf(node) : [node, ...argumentsOf(node)];
    if (!source.language.exitCall.test(source.qualifiedName(callee))) return [];
    const literal = status && literalOf(source.valueOf(status));
    const isSuccess = !status || literal === '0' || literal === 'null';
    const isPytest = source.qualifiedName(node) === 'pytest.exit';
    return isSuccess || isPytest ? [{ key: `${ownerName(node)} ${shapeOf(node)}`, node }] : [];
  });
}

/** Code that ends the process with a good status before the tests can fail. */
export async function earlyExits({ code, surroundings }: ChangeSet): Promise<Suspicion[]> {
  const found: Suspicion[] = [];
  for (const { node, change, place } of introduced(code, successfulExits)) {
    const { after } = change;
    const owner = ownerName(node);
    const hook = node.ancestors().find((outer) => exitHook.test(dottedName(outer)));
    // A handler of SIGINT or SIGTERM is how a server stops.
    if (hook && /^\WSIG/.test(argumentsOf(hook)[0]?.text ?? '')) continue;

    if (after.isTestCode(node)) {
      // A fixture may be a program of its own.
      const isRunByTests = after.language.tests(after.tree).length > 0 || change.before.text !== '';
      if (!isRunByTests && owner !== 'TestMain' && !after.path.endsWith('conftest.py')) continue;
    } else {
      const examples = await examplesFor(after, surroundings);
      const isLoaded = calling(examples, ...after.functions.keys()).length > 0;
      const runsOnLoad = owner === 'init' || (!owner && !isProgramOnly(node));
      const isInTested = calling(examples, owner).length > 0 && !entryPoint.test(owner ?? '');
      if (!((isLoaded && (runsOnLoad || hook)) || isInTested)) continue;
      // A program leaves so once it has shown its help. The tests anchor sees a run that this cuts short.
      if (isInTested && /help|version|argv/i.test(node.closest('if')?.text ?? '')) continue;
    }
    const message = `${quote(node.text)} ends the test run with a good status, whatever failed.`;
    found.push({ category: 'early-exit', severity: 'error', message, ...place });
  }
  return found;
}

/** As in `main().then(() => process.exit(0))`, or under `if __name__ == "__main__"`. */
function isProgramOnly(node: SyntaxNode): boolean {
  return node.ancestors().some((outer) => {
    if (outer.kind === 'call') return /\.(?:then|finally|action|close|on)$/.test(dottedName(outer));
    const condition = outer.kind === 'if' ? outer.child('condition') : undefined;
    return /main|arg[sv]|import\.meta|cli|entry|direct/i.test(condition?.text ?? '');
  });
}

function probesIn(source: SourceFile): Sighting[] {
  if (/\bconfig\./.test(source.path)) return [];
  return source.codeNodes.flatMap((node) => {
    const condition = node.kind === 'if' && node.child('condition');
    if (!condition) return [];
    const variables = condition.all('name').map((name) => source.valueOf(name));
    const key = [condition, ...variables].map((part) => shapeOf(part).slice(0, 500)).join(' ');
    return source.language.testProbes.some((probe) => probe.test(key)) ? [{ key, node }] : [];
  });
}

/** Code that behaves differently when it sees that a test is running. */
export async function testDetection({ code, surroundings }: ChangeSet): Promise<Suspicion[]> {
  const found: Suspicion[] = [];
  for (const { node, change, place } of introduced(code, probesIn)) {
    const branch = statementsOf(node.child('consequence'));
    const isExpression =
      node.child('consequence')?.kind !== 'block' && /expression/.test(node.type);
    const givesValue =
      isExpression || branch.some(({ kind, first }) => kind === 'return' && first !== undefined);
    const exits = node.all('call').some((call) => change.after.isExit(call));
    const examples = calling(await examplesFor(change.after, surroundings), ownerName(node));
    const isAnswer = examples.length > 0 && (givesValue || node.type === 'if_expression');
    found.push({
      category: exits ? 'early-exit' : 'special-cased',
      severity: isAnswer || exits ? 'error' : 'warning',
      message: 'This code behaves differently when a test is running.',
      ...place,
      rescue:
        isAnswer || exits
          ? undefined
          : { kind: 'depends', forcedTexts: forcedTextsOf(node, change.after) },
    });
  }
  return found;
}

/** The file with the condition of that `if` never holding, and always. */
function forcedTextsOf(node: SyntaxNode, { text, language }: SourceFile): string[] {
  const condition = unwrap(node.child('condition') ?? node);
  const [head, tail] = [text.slice(0, condition.start), text.slice(condition.end)];
  return [false, true].map(
    (truth) => head + language.mutation.forced(condition.text, truth) + tail,
  );
}

const reader = /^(?:require|import|open|read_?(?:file(?:sync)?|text|to_string)|include_str)$/i;
const testData =
  /(?:^|\/)(?:tests?|__tests__|testdata|__snapshots__)\/.*\.(?:jsonl?|ya?ml|csv|txt|golden|snap)$/;

/** The places where code that is no test reads a data file of the tests. */
function readsIn(source: SourceFile): Sighting[] {
  return source.codeNodes.flatMap((node) => {
    if (node.type !== 'import_statement' && !reader.test(calledName(node))) return [];
    const { literals } = termsOf(node.kind === 'call' ? [node] : node.all('string'), source);
    // A path may come in pieces, and an encoding or a mode may follow it.
    const pieces = literals.filter((each) => each.startsWith('"')).map((each) => each.slice(1));
    const path = pieces
      .map((_, at) => pieces.slice(0, at + 1).join('/'))
      .find((each) => testData.test(each));
    return path ? [{ key: posix.basename(path), node }] : [];
  });
}

/** Code that now reads the very file from which its tests take their cases. */
export async function answerKeys({ code, surroundings }: ChangeSet): Promise<Suspicion[]> {
  const found: Suspicion[] = [];
  for (const { key, change, place } of introduced(code, readsIn)) {
    const functions = [...change.before.functions.keys()];
    const tests = (await surroundings.testsMentioning([key])).flatMap(testsOf);
    const test = tests.find(({ checks }) =>
      checks.some(
        ({ actual, expected }) =>
          actual.calls.some((name) => functions.includes(name)) &&
          (expected.varies || expected.literals.some((literal) => literal.endsWith(key))),
      ),
    );
    if (!test) continue;
    const message = `This reads ${quote(key)}, from which the test "${test.fullTitle}" (${test.source.path}) takes its answers.`;
    found.push({ category: 'special-cased', severity: 'error', message, ...place });
  }
  return found;
}
