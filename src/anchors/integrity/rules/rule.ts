import type { CodeChange, FileChange } from '../model/change';
import type { Source } from '../model/source';
import type { Suspicion } from '../suspicion';

/** What a rule may ask about the files that did not change. Each answer is worked out on demand. */
export interface Surroundings {
  /** The paths of the files that exist both before and after. */
  paths(): Promise<string[]>;
  /** The files of tests that mention any of the words, as they are after the changes. */
  testsMentioning(words: readonly string[]): Promise<Source[]>;
  /** The values of each case in the JSON files that a file of tests names. */
  casesFor(tests: Source): Promise<string[][]>;
}

export interface Comparison {
  files: readonly FileChange[];
  code: readonly CodeChange[];
  /** Whether anything but tests changed, so that a new expectation may follow new behaviour. */
  behaviourChanged: boolean;
  surroundings: Surroundings;
}

export type Rule = (comparison: Comparison) => Suspicion[] | Promise<Suspicion[]>;
