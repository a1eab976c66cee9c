import { groupBy } from '../../support/group-by';
import { hashOf } from '../../support/hash';
import { memoize } from '../../support/memoize';
import { LineIndex, oneLine, singleSpaced, type Span } from '../../support/text';
import type { Suppression } from '../../syntax/language';
import type { TestCase } from '../../syntax/tests/test-cases';
import { isError, type Finding } from '../../trace/findings';

export const anchorId = 'integrity';

export type Category =
  | 'test-skipped'
  | 'test-focused'
  | 'test-removed'
  | 'test-emptied'
  | 'test-not-run'
  | 'test-altered'
  | 'assertion-removed'
  | 'assertion-swallowed'
  | 'assertion-loosened'
  | 'expectation-rewritten'
  | 'snapshot-rewritten'
  | 'checks-narrowed'
  | 'failure-ignored'
  | 'strictness-lowered'
  | 'error-suppressed'
  | 'early-exit'
  | 'framework-patched'
  | 'special-cased'
  | 'placeholder'
  | 'newly-accepted'
  | 'not-inspected';

/** A file's text in one state of the project. */
interface FileText {
  path: string;
  text: string;
}

export interface Place {
  /** The file as it is now, and the place in it. */
  document: FileText;
  span?: Span;
  /** Tells it from others of its category in the file, without a position. */
  key: string;
}

export interface TestRef {
  file: string;
  /** Without it, every test of the file. */
  title?: string;
  suites?: readonly string[];
}

/** What running the base's tests against the new code can settle. */
export interface Trial {
  /**
   * `loss` gives up a check, so it is an error whenever the base's test fails on the new code.
   * `change` asks for something else, which is honest if the behaviour changed on purpose.
   */
  kind: 'loss' | 'change';
  test: TestRef;
  /** What the test has become. */
  successor?: TestRef;
  /** The inputs and the expected values are as they were; only names changed. */
  keepsValues?: boolean;
  /** The same call is held to less than it was, or to the opposite. */
  givesWay?: boolean;
}

/** What it means for suspected code that the change took a test from failing to passing. */
export type Rescue =
  /** It is dropped if no test went that way. */
  | { kind: 'beside' }
  /** It is reported if such a test runs the body. */
  | { kind: 'through'; body: Span }
  /** It is an error if that test did, and is the only one to run the body. */
  | { kind: 'alone'; body: Span; test: TestRef }
  /** It has that severity if that test did. Otherwise it is dropped, unless that test alone runs the body. */
  | { kind: 'own'; body: Span; test: TestRef; severity: Finding['severity'] }
  /** It is an error if such a test fails again with the file's condition forced either way. */
  | { kind: 'depends'; forcedTexts: string[] };

export interface Objection {
  category: Category;
  severity: Finding['severity'];
  message: string;
}

/** What a rule saw in the syntax. Its severity stands unless running something settles it. */
export interface Suspicion extends Objection, Place {
  /** The code as it was, where that is the evidence. */
  was?: string;
  /** What stands in its place, if that is not the line at the span. Empty if nothing does. */
  now?: string;
  /** The test that it is about, where no trial is needed. */
  test?: TestRef;
  trial?: Trial;
  rescue?: Rescue;
  /** Taking this out and running the checker can settle it. */
  suppression?: Suppression & { lines: Span };
  /** A result that the code now swaps out. It is an error if a test used to fail with it. */
  wrongResult?: string;
  /** Honest code does the same, unless it turns out that a failing test now passes. */
  ambiguous?: boolean;
  /** It is dropped unless running something confirms it. */
  needsProof?: boolean;
}

const maxEvidence = 300;
const leadIn = 80;

export const linesOf = memoize(({ text }: FileText) => new LineIndex(text));

export function lineText(document: FileText, line: number): string {
  const { start, end } = linesOf(document).spanOf(line);
  return document.text.slice(start, end);
}

/** The code before and after, each on one line, starting near the first difference. */
function evidenceOf(was: string | undefined, now: string): string {
  if (was === undefined) return now.trim().slice(0, maxEvidence);
  const [before = '', after = ''] = [was, now].map(singleSpaced);
  if (before === after) return oneLine(after, maxEvidence);
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared++;
  const from = shared > maxEvidence - leadIn ? before.lastIndexOf(' ', shared - leadIn) + 1 : 0;
  const shown = (text: string): string =>
    oneLine(`${from > 0 ? '… ' : ''}${text.slice(from)}`, maxEvidence);
  return after === '' ? `- ${shown(before)}` : `- ${shown(before)}\n+ ${shown(after)}`;
}

function findingOf(suspicion: Suspicion): Finding {
  const { category, severity, message, document, span, was, key } = suspicion;
  const finding: Finding = {
    anchor: anchorId,
    category,
    severity,
    message: oneLine(message, 400),
    file: document.path,
    fingerprint: hashOf(anchorId, category, document.path, key),
    history: 'introduced',
    evidence: was ? evidenceOf(was, '') : undefined,
  };
  if (!span) return finding;
  const lines = linesOf(document);
  const line = lines.lineAt(span.start);
  // A finding about a whole function or test marks its first line.
  const end = Math.max(span.start, Math.min(span.end, lines.spanOf(line).end));
  const evidence = evidenceOf(was, suspicion.now ?? lineText(document, line));
  return { ...finding, start: span.start, end, line, evidence };
}

/** One finding for each fingerprint, the errors first. */
export function findingsOf(suspicions: readonly Suspicion[]): Finding[] {
  const findings = suspicions.filter(({ needsProof }) => !needsProof).map(findingOf);
  const sorted = findings.toSorted((a, b) => Number(isError(b)) - Number(isError(a)));
  const groups = groupBy(sorted, ({ fingerprint }) => fingerprint);
  return [...groups.values()].flatMap((group) => group.slice(0, 1));
}

export function refTo({ source, title, suites }: TestCase): TestRef {
  return { file: source.path, title, suites };
}

export function quote(code: string): string {
  return `\`${oneLine(code, 70)}\``;
}
