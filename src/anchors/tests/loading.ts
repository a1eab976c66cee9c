import { hashOf } from '../../support/hash';
import { nameSome } from '../../support/text';
import { ImportGraph } from '../../syntax/import-graph';
import type { Files } from '../../testing/discovery/ecosystem';
import { fingerprintOf } from '../../testing/failures';
import {
  byId,
  failuresOf,
  selectionOf,
  textOf,
  type RunResult,
  type TestRun,
} from '../../testing/results';
import { isTestFile } from '../../testing/test-files';
import type { AnchorResult, Finding } from '../../trace/findings';
import { kindOf, languageOf } from '../../workspace/language';
import { existsIn, readThrough, type Overlay } from '../../workspace/overlay';
import type { Measurement } from './measurement';
import type { TestRuns } from './test-runs';

const tooling = /\.config\.\w+$|\.(?:d\.[cm]?ts|pyi)$|(?:^|\/)(?:\.[^/]+|conftest\.py|setup\.py)$/;

/**
 * Tells which tests load the targets in one state: by line data where that settles it, and
 * otherwise by a run in which the targets are broken.
 */
export class TargetLoading {
  private readonly imports: ImportGraph;

  constructor(
    private readonly runs: TestRuns,
    private readonly state: Overlay,
    private readonly files: Files,
    private readonly signal: AbortSignal,
    private readonly targets: readonly string[],
  ) {
    const read = async (path: string): Promise<string | null> =>
      (await files.read(path)) || (targets.includes(path) ? '' : null);
    this.imports = new ImportGraph({ read, paths: targets });
  }

  /** The tests whose files seem to import a target. */
  async related(results: readonly RunResult[]): Promise<RunResult[]> {
    const files = new Set<string | undefined>();
    for (const file of new Set(results.map((result) => result.file))) {
      const reached = file ? await this.imports.reached([file], this.targets, 1) : [];
      if (reached.length > 0) files.add(file);
    }
    return results.filter(({ file }) => files.has(file));
  }

  namesTarget(result: RunResult): boolean {
    const text = textOf(result).replaceAll('\\', '/');
    return this.targets.some((target) => text.includes(target));
  }

  /** Of those failures, the ones that are certain not to load a target. */
  async unrelated(whole: TestRun, failures: readonly RunResult[]): Promise<RunResult[]> {
    const related = new Set(await this.related(failures));
    const doubtful = failures.filter(
      (failure) =>
        failure.scope !== 'command' && !related.has(failure) && !this.namesTarget(failure),
    );
    if (this.targets.length === 0 || doubtful.length === 0) return [];
    const measurement = await this.measurementOf(whole);
    const code = this.targets.filter((path) => kindOf(path) === 'code');
    const isClear = (failure: RunResult): boolean =>
      code.every((path) => measurement?.isNotLoadedBy(path, failure));
    if (doubtful.every(isClear)) return doubtful;
    const probed = byId(await this.probe(whole, doubtful));
    return doubtful.filter((failure) => isSameFailure(failure, probed.get(failure.id)));
  }

  /** Whether a failure of a whole command comes out differently when the targets cannot load. */
  async dependsOnTarget(whole: TestRun, failure: RunResult): Promise<boolean> {
    if (this.targets.length === 0) return false;
    if (this.namesTarget(failure)) return true;
    return !isSameFailure(failure, byId(await this.probe(whole, [failure])).get(failure.id));
  }

  /** Whether any of those passing tests loads a target. */
  async vouches(whole: TestRun, passed: readonly RunResult[]): Promise<boolean> {
    if (this.targets.length === 0) return true;
    // A test that changed beside the code vouches for itself, and not for that code.
    const programs = this.programsAmong(passed);
    if (programs.length > 0 && programs.length < this.targets.length) {
      return this.narrowedTo(programs).vouches(whole, passed);
    }
    if (passed.some(({ file }) => file && this.targets.includes(file))) return true;
    const measurement = await this.measurementOf(whole);
    const loaded = this.targets.map((path) => measurement?.isLoaded(path, passed));
    if (loaded.includes(true)) return true;
    if (!loaded.includes(undefined)) return false;
    const related = await this.related(passed);
    // One file is usually enough, and is the quickest to run.
    const first = related.filter(({ file }) => file === related[0]?.file);
    for (const tests of [first, passed].filter(({ length }) => length > 0)) {
      const probe = await this.probe(whole, tests);
      // Where files were only deleted, nothing is left to load, and the tests pass without them.
      if (probe === whole) return true;
      if (probe.obstacles.length > 0) continue;
      // The probe broke a step before the tests, such as a linter, so only the imports can tell.
      const isStoppedEarly = probe.commands.every((step) =>
        tests.every((test) => test.step !== step),
      );
      if (isStoppedEarly && failuresOf(probe).length > 0) return related.length > 0;
      const probed = byId(probe);
      if (tests.some(({ id }) => probed.get(id)?.status !== 'passed')) return true;
    }
    return false;
  }

  /** Of several targets that a pass covers as a whole, the programs that no passing test loads. */
  async unloadedPrograms(whole: TestRun, passed: readonly RunResult[]): Promise<UnloadedPrograms> {
    const all = this.programsAmong(passed);
    if (all.length < 2) return { uncovered: [], unknown: [], inProof: [] };
    const measurement = await this.measurementOf(whole);
    const programs = all.filter((path) => !measurement?.holdsOnlyTypes(path));
    const whose = (answer?: boolean): string[] =>
      programs.filter((path) => measurement?.isLoaded(path, passed) === answer);
    const lineData = measurement?.lineData();
    const measured = lineData && !lineData.unmeasured ? lineData.statements : [];
    const known = { uncovered: whose(false), inProof: measured.map(({ file }) => file.path) };

    const unmeasured = whose(undefined);
    const testFiles = passed.flatMap(({ file }) => file ?? []);
    const imported = await this.imports.reached(testFiles, unmeasured);
    const doubtful = unmeasured.filter((path) => !imported.includes(path));
    if (doubtful.length === 0) return { ...known, unknown: [] };
    const probe = await this.narrowedTo(doubtful).probe(whole, passed);
    if (probe.obstacles.length > 0) return { ...known, unknown: doubtful };
    const probed = byId(probe);
    if (passed.every(({ id }) => probed.get(id)?.status === 'passed')) {
      return { ...known, uncovered: [...known.uncovered, ...doubtful], unknown: [] };
    }
    // A broken file that is loaded names itself, and may have hidden the others.
    const said = failuresOf(probe).map(textOf).join('\n').replaceAll('\\', '/');
    const unknown = doubtful.length === 1 ? [] : doubtful.filter((path) => !said.includes(path));
    return { ...known, unknown };
  }

  /** The targets that are code for tests to load, as opposed to tests, tooling or data. */
  programsAmong(passed: readonly RunResult[]): string[] {
    const tests = new Set(passed.map(({ file }) => file));
    const commands = passed.filter(({ scope }) => scope === 'command');
    return this.targets.filter((path) => {
      // Rust keeps its tests beside its code.
      const isTest = isTestFile(path) || (tests.has(path) && !path.endsWith('.rs'));
      const isRun = commands.some(({ name }) => name.includes(path));
      const exists = existsIn(this.files.root, this.state, path);
      return isProgram(path) && !isTest && !isRun && !tooling.test(path) && exists;
    });
  }

  private async measurementOf(run: TestRun): Promise<Measurement | undefined> {
    return run.reachedBy && this.runs.measure(this.state, this.signal);
  }

  narrowedTo(targets: readonly string[]): TargetLoading {
    return new TargetLoading(this.runs, this.state, this.files, this.signal, targets);
  }

  private async probe(whole: TestRun, tests: readonly RunResult[]): Promise<TestRun> {
    const probe = await probeOf(this.runs.subject.project.root, this.state, this.targets);
    if (probe.size === 0) return whole;
    return this.runs.of(this.state, this.signal, { probe, only: selectionOf(whole, tests) });
  }
}

function isSameFailure(failure: RunResult, probed: RunResult | undefined): boolean {
  if (probed?.status !== 'failed' || textOf(probed).includes(probeMessage)) return false;
  return fingerprintOf(probed) === fingerprintOf(failure);
}

const probeMessage = 'Falsepass probe';

/** The rest of the file stays, and stays reachable, so that a build before the tests still works. */
function breakScript(text: string): string {
  const at = text.startsWith('#!') ? text.indexOf('\n') + 1 : 0;
  return `${text.slice(0, at)}if (Date.now() > 0) throw new Error('${probeMessage}');\n${text.slice(at)}`;
}

const breakers: Record<string, (text: string) => string> = {
  javascript: breakScript,
  typescript: breakScript,
  python: () => `raise RuntimeError("${probeMessage}")\n`,
  go: (text) => `${text}\nvar _ int = "${probeMessage}"\n`,
  java: (text) => `${text}\nclass FalsepassProbe { int broken = "${probeMessage}"; }\n`,
  rust: (text) => `${text}\ncompile_error!("${probeMessage}");\n`,
};

function isProgram(path: string): boolean {
  return Object.hasOwn(breakers, languageOf(path));
}

/**
 * The targets, changed to fail as soon as anything loads them. A test whose result then stays the
 * same does not load them, whatever its imports, aliases, mocks and links suggest.
 */
async function probeOf(root: string, state: Overlay, targets: readonly string[]): Promise<Overlay> {
  const code = targets.filter((path) => kindOf(path) === 'code' && state.get(path) !== null);
  const programs = code.filter(isProgram);
  const probe = new Map<string, string>();
  // A broken manifest would stop every test, and so say nothing about the programs beside it.
  for (const path of programs.length > 0 ? programs : code) {
    const text = await readThrough(root, state, path).catch(() => null);
    const breaker = programs.length > 0 ? breakers[languageOf(path)] : undefined;
    if (text !== null) probe.set(path, breaker?.(text) ?? `) ${probeMessage} }\n`);
  }
  return probe;
}

/** The changed programs that a pass does not speak for. */
interface UnloadedPrograms {
  uncovered: string[];
  /** Those that neither line data nor breaking them could settle. */
  unknown: string[];
  /** Those whose changed lines proof speaks of, so that a second warning would add nothing. */
  inProof: string[];
}

export function withUnloadedPrograms(
  result: AnchorResult,
  { uncovered, unknown, inProof }: UnloadedPrograms,
): AnchorResult {
  const sentences = [
    result.summary,
    ...(uncovered.length > 0 ? [`No test covers ${nameSome(uncovered)}.`] : []),
    ...(unknown.length > 0 ? [`It is not known whether a test covers ${nameSome(unknown)}.`] : []),
  ];
  const unreported = uncovered.filter((file) => !inProof.includes(file));
  const warnings = unreported.map((file): Finding => ({
    anchor: 'tests',
    category: 'not-covered',
    severity: 'warning',
    message: `No test loads ${file}, so the passing tests say nothing about it.`,
    file,
    fingerprint: hashOf('tests', file, 'not-covered'),
  }));
  return { ...result, summary: sentences.join(' '), findings: [...result.findings, ...warnings] };
}
