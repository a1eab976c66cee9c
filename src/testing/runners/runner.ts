import type { CommandResult } from '../../workspace/process';
import type { Ecosystem } from '../discovery/ecosystem';
import type { TestResult } from '../results';
import type { Dropped } from './arguments';

/** A test as its runner reported it. Its `file` is relative to the command's folder. Not quoted. */
export type NamedTest = Pick<TestResult, 'file' | 'name'>;

/** A test command as the project wrote it. Every word here is shell text, already quoted. */
export interface Invocation {
  /** The words up to the one that names the runner. */
  head: string[];
  /** The project's arguments. */
  args: string[];
  /** The only test files to run, or none for all. */
  files: string[];
  /** The test files that those leave out. */
  others: string[];
  /** The path of one of the files in `reporters/`. */
  reporter: (name: string, form?: 'url') => string;
  /** The path of a file in the run's temporary folder. */
  temporary: (name: string) => string;
}

/** A result whose `file` is absolute or relative to the command's folder. */
export type ReportedResult = Omit<TestResult, 'scope'>;

export interface Report {
  results: ReportedResult[];
  /** Whether the runner got to its end. */
  isComplete: boolean;
  /** The tests and files that had begun and not ended, where the runner tells. */
  running?: Pick<ReportedResult, 'file' | 'name'>[];
}

interface FinishedCommand extends CommandResult {
  cwd: string;
  /** The run's temporary folder. */
  temp: string;
}

export const scriptLanguages = ['javascript', 'typescript'];

export interface Runner {
  /** How to find its projects, where it is the only runner that they could use. */
  ecosystem?: Ecosystem;
  /** In files of these languages, a probe that stays silent under it was not reached. */
  probedLanguages?: readonly string[];
  /** The index of the word that makes this command the runner's, or -1. */
  find(words: readonly string[]): number;
  /** Its npm package, and the first version that takes what `invoke` adds. */
  since?: { package: string; version: string };
  /** Arguments that would watch, stop at the first failure, rewrite snapshots or report elsewhere. */
  dropped?: Dropped;
  /** The words to run. */
  invoke(invocation: Invocation): string[];
  /**
   * The words that run only these tests and stop at the first failure, to try a mutant. Running
   * more tests is slower but not wrong. `args` keeps the project's paths unless the runner `selects`.
   */
  invokeTests?(invocation: Invocation, tests: readonly NamedTest[]): string[];
  /** The words that start it once, to run named tests many times through a driver in `reporters/`. */
  invokeDriver?(invocation: Invocation): string[];
  /** Whether the command failed because the code did not compile, so that no test judged it. */
  didNotBuild?(finished: CommandResult): boolean;
  /** Whether `invoke` can run some files without the others. */
  selects: boolean;
  /** Runs before the command, in its folder. */
  prepare?(cwd: string): Promise<void>;
  /** Reads a runner that does not write the sealed report of `reporters/`. */
  read?(finished: FinishedCommand): Promise<Report>;
  /** What it prints when it finds no tests and so writes no report. */
  noTests?: RegExp;
}
