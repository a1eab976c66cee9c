import { copyFile, mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { packageFile } from '../../support/package-file';
import { reportersIn } from '../../support/reporters-folder';
import type { Step, Suite } from '../discovery/suite';
import { Probes, type ProbeSite } from '../line-data';
import {
  withEndOf,
  type RunResult,
  type Selection,
  type TestResult,
  type TestRun,
} from '../results';
import { labelOf } from './command-line';
import { builds, onlyReadsCode, partsOf, servesTests } from './probed-steps';
import { runStep, type StepContext, type StepOutcome } from './run-step';

type RunContext = Omit<StepContext, 'reporters' | 'selected'>;

/** Runs the suites, or the selected part of them, in a copy that is ready. */
export async function runSuites(
  suites: readonly Suite[],
  context: RunContext,
  selection?: Selection,
  sites: readonly ProbeSite[] = [],
): Promise<TestRun> {
  const startedAt = performance.now();
  const reporters = await installReporters(context.tools.temp);
  const probes = await Probes.prepare(sites, context.copy, context.tools);
  const run: TestRun = { results: [], obstacles: [], commands: [], durationMs: 0 };
  const probedSteps: string[] = [];

  for (const suite of suites) {
    for (const step of selection ? stepsFor(selection, suite) : suite.steps) {
      const label = labelOf(suite, step);
      const stepContext = { ...context, reporters, selected: selection?.get(label) };
      const { results, obstacle, output } = await runParts(suite, step, stepContext, probes);
      run.commands.push(label);
      if (servesTests(suite, step)) run.lastOutput = output;
      // Even with the probes taken out again, a step may read what was built with them.
      if (probes.wereShown) probedSteps.push(label);
      const hasFailed = results.some(isFailed);
      if (obstacle) run.obstacles.push(obstacle);
      else if (suite.isBuild && hasFailed) {
        const sentence = `\`${label}\` failed, so the packages that use it cannot be tested.`;
        run.obstacles.push(withEndOf(output, sentence));
      }
      const selects = step.runner?.selects === true && step.setUp.length === 0;
      const own = suite.isBuild ? [] : identify(results, label, selects);
      run.results = run.results.concat(own);
      await probes.creditHitsTo(own);
      // What follows a failed build would test stale output.
      if (obstacle || (hasFailed && (suite.isBuild || builds(step)))) break;
    }
  }
  return {
    ...run,
    results: withoutRepeats(run.results),
    ...(sites.length > 0 && { reachedBy: probes.reachedBy(), probedSteps }),
    durationMs: performance.now() - startedAt,
  };
}

function isFailed({ status }: TestResult): boolean {
  return status === 'failed';
}

/** The steps that run the selected tests, and those that may build what they load. */
function stepsFor(selection: Selection, suite: Suite): Step[] {
  const isSelected = (step: Step): boolean => selection.has(labelOf(suite, step));
  if (suite.isBuild) return suite.steps;
  const upToLast = suite.steps.slice(0, suite.steps.findLastIndex(isSelected) + 1);
  return upToLast.filter((step) => isSelected(step) || (!step.runner && !onlyReadsCode(step)));
}

/** A red linter among a step's parts is a result of its own, and the rest still run. */
async function runParts(
  suite: Suite,
  step: Step,
  context: StepContext,
  probes: Probes,
): Promise<StepOutcome> {
  const parts = partsOf(suite, step);
  const hasTests = parts.some((part) => !onlyReadsCode(part.step));
  const hasRunner = suite.steps.some(({ runner }) => runner);
  const objections: TestResult[] = [];
  let outcome: StepOutcome = { results: [] };
  for (const part of parts) {
    await probes.show(part.seesProbes);
    const own = await runStep(suite, part.step, context);
    if (own.obstacle ?? step.runner) return own;
    if (hasRunner || (hasTests && onlyReadsCode(part.step))) {
      objections.push(...own.results.filter(isFailed));
      outcome.output ??= own.output;
      continue;
    }
    const name = labelOf(suite, step);
    outcome = { ...own, results: own.results.map((result) => ({ ...result, name })) };
    if (own.results.some(isFailed)) break;
  }
  const besideTests = objections.map((result) => ({ ...result, isBesideTests: true }));
  return { ...outcome, results: [...besideTests, ...outcome.results] };
}

/** Each run gets its own reporters, where a sandbox can see them and a test cannot spoil them. */
export async function installReporters(temp: string): Promise<string> {
  const folder = reportersIn(temp);
  await mkdir(folder, { recursive: true });
  for (const entry of await readdir(packageFile('reporters'), { withFileTypes: true })) {
    if (entry.isFile())
      await copyFile(packageFile('reporters', entry.name), join(folder, entry.name));
  }
  return folder;
}

function identify(results: readonly TestResult[], step: string, selects: boolean): RunResult[] {
  const counts = new Map<string, number>();
  // node:test counts a file with no tests in it as a pass.
  const real = results.filter(({ scope, status }) => scope !== 'file' || status !== 'passed');
  return real.map((result) => {
    const key = `${result.file ?? ''}\0${result.name}`;
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    const isSelectable = selects && result.file !== undefined;
    return { ...result, id: `${key}\0${count}`, step, isSelectable };
  });
}

/** Two steps may run the same test, and then a failure in either stands. */
function withoutRepeats(results: readonly RunResult[]): RunResult[] {
  const weight = { skipped: 0, passed: 1, failed: 2 };
  const kept = new Map<string, RunResult>();
  for (const result of results) {
    const other = kept.get(result.id);
    if (!other || weight[result.status] > weight[other.status]) kept.set(result.id, result);
  }
  return [...kept.values()];
}
