import { posix } from 'node:path';
import { oneLine, singleSpaced } from '../support/text';

export interface TestResult {
  /** One test; a file that failed outside its tests; or a command known only by its exit. */
  scope: 'test' | 'file' | 'command';
  /** Relative to the project root, where the runner tells. */
  file?: string;
  /** A test's titles joined by ` > `, a command's line, or empty for a file. */
  name: string;
  line?: number;
  status: 'passed' | 'failed' | 'skipped';
  /** The type and message of what was thrown. */
  error?: string;
  /** The stack, traceback or output. */
  detail?: string;
  /** It ran where no probe can report, as in a browser. */
  isBeyondProbes?: boolean;
  /** It is the failure of a linter, a build or the like, and says nothing about any test. */
  isBesideTests?: boolean;
  /** How a command failed, where no test accounts for it. */
  mishap?: 'timeout' | 'output-flood' | 'early-exit' | 'crash' | 'exit-status';
}

/** A result with its place in a run. */
export interface RunResult extends TestResult {
  /** The same for the same test in every state of the project. */
  id: string;
  /** The step of the suite that gave it. */
  step: string;
  /** Whether that step can run this file without the others. */
  isSelectable: boolean;
}

/** What the project's test commands made of one state. */
export interface TestRun {
  results: RunResult[];
  /** Why some command could not run, each as a sentence. */
  obstacles: string[];
  commands: string[];
  /** What the last command that could run tests printed. */
  lastOutput?: string;
  /** In a run with probes, for each of their sites, the results of the tests that reached it. */
  reachedBy?: RunResult[][];
  /** In a run with probes, the steps whose results they may have changed. */
  probedSteps?: string[];
  durationMs: number;
}

/** For each step that is to run, the test files that it should and should not run. */
export type Selection = ReadonlyMap<string, { files: string[]; others: string[] }>;

/** A failure that runners report beside their tests' results, and that is no test's. */
export const coverageShortfall =
  /coverage threshold|threshold for \w+ \(|ERROR: (?:Coverage for|incomplete \w+ coverage)|FAIL Required test coverage/i;

export function failuresOf({ results }: TestRun): RunResult[] {
  return results.filter(({ status }) => status === 'failed');
}

export function byId({ results }: TestRun): Map<string, RunResult> {
  return new Map(results.map((result) => [result.id, result]));
}

export function textOf({ error, detail }: TestResult): string {
  return [error, detail].filter(Boolean).join('\n');
}

const maxOutputEnd = 400;

/** The sentence, followed by the end of what a tool printed. */
export function withEndOf(output: string | undefined, sentence: string): string {
  const text = singleSpaced(output ?? '').trim();
  if (sentence.includes(text)) return sentence;
  const end = text.length > maxOutputEnd ? `…${text.slice(-maxOutputEnd)}` : text;
  return `${sentence.replace(/\.?$/, '.')} Its output ends: ${end}`;
}

/** Keeps a command line within what Windows accepts. */
export const maxSelectionLength = 6000;

/** The files of those results, or nothing where that would be no less than the whole run. */
export function selectionOf(whole: TestRun, chosen: readonly RunResult[]): Selection | undefined {
  if (chosen.length === 0 || chosen.some(({ isSelectable }) => !isSelectable)) return undefined;
  const filesOf = (results: readonly RunResult[], step: string): string[] => [
    ...new Set(results.flatMap((result) => (result.step === step && result.file) || [])),
  ];
  const selection = new Map(
    [...new Set(chosen.map(({ step }) => step))].map((step) => {
      const files = filesOf(chosen, step);
      const others = filesOf(whole.results, step).filter((file) => !files.includes(file));
      return [step, { files, others }];
    }),
  );
  const parts = [...selection.values()];
  const leavesSome =
    parts.some(({ others }) => others.length > 0) ||
    whole.results.some(({ step }) => !selection.has(step));
  const fits = parts.every(({ files }) => files.join(' ').length < maxSelectionLength);
  return leavesSome && fits ? selection : undefined;
}

/** How a person would name the test. */
export function titleOf({ scope, name, file }: TestResult): string {
  if (scope === 'command') return `\`${oneLine(name, 100)}\``;
  if (scope === 'test') return `“${oneLine(name, 120)}”`;
  // Go builds a package as a whole, and its first file of tests only stands for it.
  return file?.endsWith('_test.go') ? `The package ${posix.dirname(`./${file}`)}/` : (file ?? '');
}
