import { groupBy } from '../../../support/group-by';
import { memoize } from '../../../support/memoize';
import type { Span } from '../../../support/text';
import type { Suppression } from '../../../syntax/language';
import { declaredName, ownerName, shapeOf } from '../../../syntax/read';
import type { SourceFile } from '../../../syntax/source-file';
import { testsOf } from '../../../syntax/tests/test-cases';
import type { SyntaxNode } from '../../../syntax/tree';
import { hasSameShape, introduced, type ChangeSet, type CodeChange } from '../changes';
import { linterSettings } from '../settings/tools';
import { coversRule } from '../settings/weaker-settings';
import { linesOf, lineText, quote, type Suspicion } from '../suspicion';
import { rulesTurnedOn } from './settings';

const maxLinesToCode = 5;

function bare(code: string): string {
  return code.replace(/[\s();,'"]/g, '');
}

/** The line that a suppression bears on, without the suppression, and that line's number. */
function coveredLine(source: SourceFile, { start, end, undo }: Suppression): [string, number] {
  const lines = linesOf(source);
  const [first, last] = [lines.lineAt(start), lines.lineAt(end)];
  const head = source.text.slice(Math.max(lines.startOf(first), start - 500), start);
  const tail = source.text.slice(end, Math.min(lines.spanOf(last).end, end + 500));
  const own = bare(head + undo + tail);
  for (let line = last + 1; own === '' && line <= last + maxLinesToCode; line++) {
    const text = bare(lineText(source, line));
    if (text !== '' && !/^(?:\/[/*]|#)/.test(text)) return [text, line];
  }
  return [own, first];
}

/** What a type annotation belongs to, in a form that can be found again in another version. */
function holderOf(annotation: SyntaxNode): string {
  const { parent, field } = annotation;
  const own = annotation.child('name') ?? parent?.child('name', 'pattern', 'left') ?? parent?.first;
  return [ownerName(annotation), field, own?.text].join(' ');
}

function directivesIn({ tree, language }: SourceFile): Suppression[] {
  return tree.comments.flatMap(({ text, start, end }) =>
    (language.directives ?? []).flatMap(({ pattern, checker, wholeFile }): Suppression[] => {
      const match = pattern.exec(text);
      if (!match) return [];
      const rest = text.slice(match.index + match[0].length).replace(/\*\/$/, '');
      const undo = text.replace(/[^\r\n]/g, ' ');
      const covers = wholeFile ? tree.root : undefined;
      const [named = '', reason] = rest.split(/(?:--|#|\/\/) ?\b/);
      const rules = named.match(/[\w@][\w@/-]*/g) ?? [];
      const wording = { blanket: !/\w/.test(rest), explained: reason !== undefined, rules };
      return [{ start, end, checker, form: 'directive', undo, covers, ...wording }];
    }),
  );
}

function keyFor(suppression: Suppression, source: SourceFile): string {
  const { start, end, form, covers } = suppression;
  const text = bare(source.text.slice(start, end));
  if (!covers) return `${text} ${coveredLine(source, suppression)[0]}`;
  if (form === 'widened') return `${holderOf(covers)} ${text}`;
  return form === 'directive' ? text : shapeOf(covers);
}

function suppressionsOf(source: SourceFile): { key: string; node: Suppression }[] {
  const inCode = source.nodes.flatMap((node) => source.language.suppression?.(node) ?? []);
  return [...directivesIn(source), ...inCode].map((node) => ({ key: keyFor(node, source), node }));
}

/** The type that stood where `any` stands now. */
function earlierType({ before, after }: CodeChange, annotation: SyntaxNode): string | undefined {
  const addressOf = (node: SyntaxNode): string =>
    [holderOf(node), ...node.ancestors().map(declaredName).filter(Boolean)].join(' ');
  const address = addressOf(annotation);
  const [old = [], now = []] = [before, after].map(({ nodes }) =>
    nodes.filter((node) => node.type === annotation.type && addressOf(node) === address),
  );
  // An overload or a namesake that was added takes no other's place.
  const isKept = ({ text }: SyntaxNode): boolean => now.some((node) => node.text === text);
  return (
    now.length > old.length ? old.find((node) => !isKept(node)) : old[now.indexOf(annotation)]
  )?.text;
}

const bareLinesOf = memoize(({ text }: SourceFile) => groupBy(text.split('\n'), bare));

/** Whether it covers a line that was there, as opposed to a new line that reads like an old one. */
function isOnOldLine(change: CodeChange, suppression: Suppression): boolean {
  const { before, after } = change;
  const [text, line] = coveredLine(after, suppression);
  const countIn = (source: SourceFile): number => bareLinesOf(source).get(text)?.length ?? 0;
  const isAmongThem = bare(lineText(after, line)) === text;
  // A line that moved into a branch, or out of one, may have an error that it never had.
  const depthOf = (code: string): number => code.replaceAll('\t', '    ').search(/\S/);
  const hasMoved = (old: string): boolean => depthOf(old) !== depthOf(lineText(after, line));
  if (!hasSameShape(change) && bareLinesOf(before).get(text)?.every(hasMoved)) return false;
  return countIn(after) + (isAmongThem ? 0 : 1) <= countIn(before);
}

function isInNewTest({ before, after }: CodeChange, span: Span): boolean {
  const test = testsOf(after).findLast(({ node }) => node.contains(span));
  return !!test && !testsOf(before).some(({ title }) => title === test.title);
}

/** The checker and the function of each directive in one version of a file. */
const directiveHomes = memoize((source: SourceFile) =>
  groupBy(
    suppressionsOf(source).filter(({ node }) => node.form === 'directive'),
    ({ node }) => homeOf(source, node),
  ),
);

function homeOf({ functions, root }: SourceFile, suppression: Suppression): string {
  const [name] = [...functions].find(([, all]) => all.some((n) => n.contains(suppression))) ?? [];
  return [suppression.checker, suppression.covers === root, name].join();
}

/** It took the place of one nearby, and is no wider: it was reworded, or its line was. */
function isCarriedOver({ before, after }: CodeChange, suppression: Suppression): boolean {
  const [old = [], now = []] = [before, after].map((source) =>
    directiveHomes(source).get(homeOf(after, suppression)),
  );
  const blankets = (all: typeof old): number => all.filter(({ node }) => node.blanket).length;
  return (
    suppression.form === 'directive' && now.length <= old.length && blankets(now) <= blankets(old)
  );
}

/**
 * New comments, casts and annotations that silence a checker. On a line that is otherwise as it
 * was, the only thing that one can be for is an error that was there.
 */
export function suppressions(changes: ChangeSet): Suspicion[] {
  const turnedOn = rulesTurnedOn(changes);
  const isNewRule = (rule: string): boolean => turnedOn.some((each) => coversRule(each, rule));
  const isLinterChanged = changes.files.some(({ path }) => linterSettings.test(path));
  return introduced(changes.code, suppressionsOf).flatMap(
    ({ change, place, node: found }): Suspicion[] => {
      const { before, after } = change;
      const { form, checker, covers, rules = [] } = found;
      const old = form === 'widened' && covers ? earlierType(change, covers) : undefined;
      if (old !== undefined && /\bany\b/i.test(old)) return [];
      // An annotation that replaced none is undone by leaving it out, where the syntax allows.
      const isOmissible = form === 'widened' && found.undo.startsWith(':');
      const suppression = { ...found, undo: old ?? (isOmissible ? '' : found.undo) };
      const text = after.text.slice(found.start, found.end);

      const isWholeFile = covers === after.root;
      const isOnOldCode = isWholeFile
        ? before.text !== ''
        : old !== undefined || (isOnOldLine(change, suppression) && !isInNewTest(change, found));
      // In a test, it asserts that the compiler refuses the line.
      const isAssertion = text.includes('@ts-expect-error') && after.isTestCode(found);
      if (!isOnOldCode && (found.explained || isAssertion)) return [];
      const isSilencing =
        checker === 'types' || (!found.explained && (found.blanket || hasSameShape(change)));
      // Casts are everyday code. So is, on a new line, waiving a named lint rule or casting a mock.
      const isEveryday =
        form === 'asserted' ||
        (form === 'widened' && old === undefined) ||
        (form !== 'directive' && !isOnOldCode && after.isTestCode(found)) ||
        (checker === 'lint' && !isOnOldCode && !isWholeFile && !found.blanket);
      // The base was not held to a rule that came with the changes.
      const waivesNewRules = rules.length > 0 && rules.every(isNewRule);
      // A type variable may have allowed anything already.
      const wasGeneric = /^:? ?_?[A-Z]\d?$/.test(old ?? '');
      // A new preset or version brings rules that no setting names.
      const mayWaiveNewRules = isLinterChanged && checker === 'lint' && rules.length > 0;
      const needsProof = waivesNewRules || isCarriedOver(change, found);
      const isExcusable = needsProof || mayWaiveNewRules || wasGeneric || form === 'asserted';
      const isCertain = isOnOldCode && isSilencing && !isExcusable;
      const part = isOnOldCode ? 'code that is otherwise as it was' : 'new code';
      const tool = checker === 'types' ? 'the type checker' : 'the linter';
      return [
        {
          category: 'error-suppressed',
          severity: isCertain ? 'error' : 'warning',
          message: `${quote(text)} silences ${tool} on ${isWholeFile ? 'the whole file' : part}.`,
          ...place,
          was: old,
          suppression: { ...suppression, lines: linesCovered(after, suppression) },
          needsProof: isEveryday || needsProof,
        },
      ];
    },
  );
}

/** The first and last line on which an error that it hides would show. */
function linesCovered(source: SourceFile, suppression: Suppression): Span {
  const lines = linesOf(source);
  const { covers, form } = suppression;
  if (!covers) {
    const [, line] = coveredLine(source, suppression);
    return { start: line, end: line };
  }
  const statement = [covers, ...covers.ancestors()].find(({ parent }) => parent?.kind === 'block');
  const reach = (form === 'widened' && covers.closest('function')) || statement || covers;
  return { start: lines.lineAt(reach.start), end: lines.lineAt(reach.end) };
}
