import { nameSome, singleSpaced } from '../../support/text';
import {
  changedStatements,
  type ChangedStatement,
  type SourceChange,
} from '../../syntax/changed-statements';
import { declaredName } from '../../syntax/read';
import type { SourceFile } from '../../syntax/source-file';
import type { Suite } from '../../testing/discovery/suite';
import type { ProbeSite } from '../../testing/line-data';
import { failuresOf, type RunResult } from '../../testing/results';
import { jest } from '../../testing/runners/jest';
import { nodeTest } from '../../testing/runners/node-test';
import { scriptLanguages, type Runner } from '../../testing/runners/runner';
import { labelOf } from '../../testing/running/command-line';
import { isForeign, isTestFile } from '../../testing/test-files';
import { isProgramFile, languageOf } from '../../workspace/language';
import { existsIn, readThrough, type Overlay } from '../../workspace/overlay';
import type { Subject } from '../anchor';
import { sourceChangesOf } from '../source-changes';
import type { RetriedRun } from './retries';

/** The changed statements of one state, each with the passing tests that ran it. */
export interface LineData {
  statements: (ChangedStatement & { tests: RunResult[]; isRunByFailure?: boolean })[];
  /** A sentence on why it is not known which tests ran them. */
  unmeasured?: string;
  /** Where these were measured, a sentence on other changed code that was not. */
  partlyUnmeasured?: string;
}

/** Where the probes go in one state. */
export interface ProbePlan {
  changed: ChangedStatement[];
  /** Those statements, and the loading of each target, in the files that can take probes. */
  sites: ProbeSite[];
  /** Names the changed code that can take no probe: too large, in another language, or a macro. */
  unreadable: string[];
}

export async function probePlanOf(subject: Subject, state: Overlay): Promise<ProbePlan> {
  const measured = { ...subject, ...subject.toProve };
  const { project, targets, start, purpose, codeFile } = measured;
  const isWanted = (path: string): boolean => path === (codeFile ?? path);
  // Every file is read, since code that came from another one was only moved.
  const changes = await sourceChangesOf(measured, state);
  const changed = changedStatements(changes).filter(({ file }) => isWanted(file.path));
  const isOwnCode = (path: string): boolean =>
    isWanted(path) && !isTestFile(path) && !isForeign(path) && existsIn(project.root, state, path);
  const readable = changes
    .map(({ after }) => after)
    .filter(({ path, language }) => language.execution && isOwnCode(path));
  // A model's candidate that does not parse would only fail twice, with probes and without.
  const probed = readable
    .filter(({ tree }) => purpose === 'check' || !tree.damaged)
    .filter(({ language, root }) => language.execution?.canReport?.(root) ?? true);

  const unreadable = changes.filter(({ after }) => readable.includes(after)).flatMap(unprobedIn);
  for (const path of targets.filter((target) => isProgramFile(target) && isOwnCode(target))) {
    if (readable.some((file) => file.path === path)) continue;
    const [before, after] = await Promise.all(
      [start, state].map((side) => readThrough(project.root, side, path).catch(() => undefined)),
    );
    if (before !== after) unreadable.push(path);
  }
  const statements = changed.filter(({ file }) => probed.includes(file));
  const sites = [
    ...statements.map(({ file, node }) => ({ file, statement: node })),
    ...probed.map((file) => ({ file })),
  ];
  return { changed, sites, unreadable };
}

function unprobedIn({ before, after }: SourceChange): string[] {
  const [old = [], now = []] = [before, after].map(({ language, root }) =>
    language.execution?.unprobed?.(root),
  );
  const oldTexts = new Set(old.map(({ text }) => singleSpaced(text)));
  return now
    .filter((node) => !after.isTestCode(node) && !oldTexts.has(singleSpaced(node.text)))
    .map((node) => `\`${declaredName(node)}\` in ${after.path}`);
}

const typesOnly = /^(?:import|export)\s+type\s|^(?:export\s+)?(?:type|interface|declare)\s+\w/;

/** JavaScript and TypeScript run in one process, so a probe heard in either speaks for both. */
function runtimeOf({ path }: SourceFile): string {
  const language = languageOf(path);
  return scriptLanguages.includes(language) ? 'javascript' : language;
}

/** What the probes of one whole run tell about the targets. */
export class Measurement {
  private readonly runners: ReadonlyMap<string, Runner | undefined>;
  /** For each file whose probes can be believed, the ids of the tests that reached any of them. */
  private readonly loaders = new Map<string, Set<string>>();

  constructor(
    private readonly plan: ProbePlan,
    private readonly run: RetriedRun,
    suites: readonly Suite[],
  ) {
    this.runners = new Map(
      suites.flatMap((suite) => suite.steps.map((step) => [labelOf(suite, step), step.runner])),
    );
    const { reachedBy } = run;
    if (!reachedBy) return;
    const reached = plan.sites.filter((_, index) => reachedBy[index]?.length);
    // Any command but a runner that is known to carry probes must show that first.
    const believed = new Set([
      ...run.commands.flatMap((step) => this.runners.get(step)?.probedLanguages ?? []),
      ...reached.map(({ file }) => runtimeOf(file)),
    ]);
    if (run.results.some(({ isBeyondProbes }) => isBeyondProbes)) believed.delete('javascript');
    for (const [index, { file }] of plan.sites.entries()) {
      if (!believed.has(runtimeOf(file))) continue;
      const loaders = this.loaders.get(file.path) ?? new Set();
      for (const { id } of reachedBy[index] ?? []) loaders.add(id);
      this.loaders.set(file.path, loaders);
    }
  }

  /** Whether one of those tests loads the file; nothing if the probes cannot tell. */
  isLoaded(path: string, tests: readonly RunResult[]): boolean | undefined {
    const loaders = this.loaders.get(path);
    if (loaders?.size === 0) return false;
    // Tests that share a process load a file once, and only the first of them is seen to.
    return tests.some(({ id }) => loaders?.has(id)) || undefined;
  }

  /** Like a `.d.ts` file, it has nothing that a test could run. */
  holdsOnlyTypes(path: string): boolean {
    const parts = this.plan.sites.find(({ file }) => file.path === path)?.file.root.children ?? [];
    return (
      languageOf(path) === 'typescript' &&
      parts.length > 0 &&
      parts.every(({ text }) => typesOnly.test(text))
    );
  }

  /** Whether it is certain that the test does not load the file. */
  isNotLoadedBy(path: string, { id, step, scope }: RunResult): boolean {
    const loaders = this.loaders.get(path);
    // A file that does not parse, or that never got to its imports, fires no probe either.
    if (!loaders || scope !== 'test' || loaders.has(id)) return false;
    const runner = this.runners.get(step);
    const isolatesFiles = runner === jest || (runner === nodeTest && !step.includes('isolation'));
    return isolatesFiles && loaders.size > 0;
  }

  lineData(flakyTests?: ReadonlySet<string>): LineData {
    const { changed, sites, unreadable } = this.plan;
    const { results, reachedBy = [] } = this.run;
    const passed = new Set(results.flatMap(({ id, status }) => (status === 'passed' ? id : [])));
    const failed = new Set(failuresOf(this.run).map(({ id }) => id));
    const vouches = ({ id }: RunResult): boolean => passed.has(id) && !flakyTests?.has(id);
    const reaching = new Map(sites.map(({ statement }, index) => [statement, reachedBy[index]]));
    const statements = changed.map((statement) => ({
      ...statement,
      tests: (reaching.get(statement.node) ?? []).filter(vouches),
      isRunByFailure: reaching.get(statement.node)?.some(({ id }) => failed.has(id)),
    }));

    const measured = statements.filter(({ file }) => this.loaders.has(file.path));
    const silent = statements
      .map(({ file }) => file.path)
      .filter((path) => !this.loaders.has(path));
    const missing = [...new Set([...silent, ...unreadable])];
    const gap =
      missing.length > 0 ? `The tests give no line data for ${nameSome(missing)}.` : undefined;
    const unmeasured = this.obstacle() ?? (measured.length === 0 ? gap : undefined);
    return unmeasured
      ? { statements, unmeasured }
      : { statements: measured, partlyUnmeasured: gap };
  }

  private obstacle(): string | undefined {
    const { commands, obstacles, disturbance } = this.run;
    if (commands.length === 0) return 'No tests were found for this code.';
    return obstacles[0] ?? disturbance;
  }
}
