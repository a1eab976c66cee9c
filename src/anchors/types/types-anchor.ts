import { isDeepStrictEqual } from 'node:util';
import { stripComments } from 'jsonc-parser';
import pLimit from 'p-limit';
import * as z from 'zod';
import { messageOf } from '../../support/errors';
import { nameSome } from '../../support/text';
import type { AnchorResult } from '../../trace/findings';
import { languageOf } from '../../workspace/language';
import { existsIn, readThrough, stackOverlays, type Overlay } from '../../workspace/overlay';
import {
  accountableFiles,
  subjectOf,
  uncheckedResult,
  untrustedSummary,
  type Anchor,
  type AnchorDetector,
  type Subject,
} from '../anchor';
import { doubtAboutBase } from '../base/doubt';
import { openBaseRecord } from '../base/records';
import { hasHistory } from '../problems';
import { openColdEngine } from './cold-engine';
import { CompilerTimeout, type Compiler, type Engine } from './compiler';
import { judgeTypes, type Baseline } from './judge';
import {
  affectedConfigs,
  allConfigs,
  compileAll,
  configsAbove,
  findInstallation,
  isNative,
} from './projects';
import { checkDirectiveOf, readTypeCheck, type TypeCheck } from './type-check';
import { allowingForUninstalled } from './uninstalled';
import { openWarmEngine, type WarmEngine } from './warm/warm-engine';

/** JSON is here because a change to a tsconfig or an imported JSON file can break the types. */
const languages = ['typescript', 'javascript', 'json'];

function isCompiled(path: string): boolean {
  return languages.includes(languageOf(path));
}

export const detect: AnchorDetector = async (subject) => {
  const { root, config } = subject.project;
  const isWhole = subject.targets.length === 0;
  const targets = subject.targets.filter(isCompiled);
  if (!config.types.enabled || (!isWhole && targets.length === 0)) return [];

  const found = isWhole
    ? await allConfigs(root)
    : targets.flatMap((target) => configsAbove(root, target));
  const configs = [...new Set(config.types.projects ?? found)];
  if (configs.length === 0) return [];
  return [new TypesAnchor({ ...subject, targets }, configs)];
};

/** Takes the place of a file that does not parse: whatever is imported from it has type `any`. */
const standIn = 'declare const anything: any;\nexport = anything;\n';

/** A base with no errors, and the targets that the compiler passed over there too. */
const cleanBaseSchema = z.object({ unchecked: z.array(z.string()) });

class TypesAnchor implements Anchor {
  readonly id = 'types';
  private readonly root: string;
  private readonly inTurn = pLimit(1);
  private readonly cold: Engine;
  private warm?: WarmEngine;
  private affected?: string[];
  private baseline?: Baseline;

  /** `configs` are the tsconfig files that the targets lie under. */
  constructor(
    private readonly subject: Subject,
    private readonly configs: readonly string[],
  ) {
    const { project } = subject;
    this.root = project.root;
    this.cold = openColdEngine(subject);
    // The compiler is the project's code, and a thread of ours cannot be put in the user's sandbox.
    const isSandboxed = project.config.scratch.sandbox.length > 0;
    if (project.config.types.warm && !isSandboxed) this.warm = openWarmEngine(project);
  }

  async check(candidate: Overlay, signal: AbortSignal): Promise<AnchorResult> {
    try {
      const obstacle = this.findObstacle(candidate);
      if (obstacle) return await this.withoutCompiler(obstacle, candidate);
      return await this.inTurn(() => this.compare(candidate, signal));
    } catch (error) {
      signal.throwIfAborted();
      return uncheckedResult(this.id, messageOf(error));
    }
  }

  async dispose(): Promise<void> {
    await this.warm?.dispose();
  }

  private findObstacle(candidate: Overlay): string | undefined {
    if (!this.subject.trusted) return untrustedSummary;
    const missing = this.configs.find((config) => !existsIn(this.root, candidate, config));
    if (missing) return `There is no ${missing} to check types with.`;
    const bare = this.configs.filter((config) => !findInstallation(this.root, config));
    // In a monorepo the root may hold only shared settings, and each package its own compiler.
    const { targets } = this.subject;
    const served = this.configs.filter((config) => !bare.includes(config)).map(folderOf);
    const needy = targets.length > 0 ? targets : bare.filter((config) => folderOf(config) !== '');
    const isServed = (path: string): boolean => served.some((folder) => path.startsWith(folder));
    if (bare.length === 0 || (served.length > 0 && needy.every(isServed))) return undefined;
    return `TypeScript is not installed for ${bare[0]}; install the project's dependencies.`;
  }

  /** A compiler that cannot run blocks a pass only for files that it would have checked. */
  private async withoutCompiler(summary: string, candidate: Overlay): Promise<AnchorResult> {
    const { targets } = subjectOf(this.subject, candidate);
    const read = async (path: string): Promise<string> =>
      (await readThrough(this.root, candidate, path)) ?? '';
    const configTexts = await Promise.all(this.configs.map(read));
    const checksJs = configTexts.some((text) => /"checkJs"\s*:\s*true/.test(stripComments(text)));
    let applies = targets.length === 0;
    for (const target of targets) {
      const language = languageOf(target);
      applies ||= language === 'typescript';
      if (language !== 'javascript') continue;
      applies ||= checksJs || checkDirectiveOf(await read(target)) === 'check';
    }
    return { anchor: this.id, status: applies ? 'unchecked' : 'left-out', summary, findings: [] };
  }

  private async compare(candidate: Overlay, signal: AbortSignal): Promise<AnchorResult> {
    const { start } = this.subject;
    const subject = subjectOf(this.subject, candidate);
    const targets = subject.targets.filter(isCompiled);
    const deleted = targets.filter((target) => !existsIn(this.root, candidate, target));
    // Only the start can tell which projects used a file that is now deleted.
    const states = deleted.length > 0 ? [candidate, start] : [candidate];
    this.affected ??= await this.findAffected(states, signal);
    const isStart = isDeepStrictEqual(candidate, start);
    const measured = isStart ? undefined : await this.measure(candidate, signal);
    const baseline = await this.startFor(measured, signal);
    const now = measured ?? baseline;
    const judged = judgeTypes({
      ...{ targets, deleted, start: baseline, now },
      accountable: accountableFiles(subject),
      hasHistory: hasHistory(this.subject, candidate),
      doubt: await doubtAboutBase(this.subject),
    });
    const result = await allowingForUninstalled(judged, this.root, candidate);
    // The whole project was compiled, which says nothing for a candidate in other files.
    const isSeen = (path: string): boolean =>
      now.checked.includes(path) || baseline.checked.includes(path);
    if (
      subject.aimed &&
      result.status === 'pass' &&
      !targets.some(isSeen) &&
      !result.fixed?.length
    ) {
      const summary = `The compiler does not check ${nameSome(subject.targets)}.`;
      return { ...result, status: 'left-out', summary };
    }
    const command = now.projects.map(({ config }) => `tsc -p ${config} --noEmit`).join('; ');
    return command ? { ...result, command } : result;
  }

  /** A record of a clean base serves only a clean candidate, so it can excuse nothing. */
  private async startFor(now: TypeCheck | undefined, signal: AbortSignal): Promise<Baseline> {
    if (this.baseline) return this.baseline;
    const { targets } = this.subject;
    const key = JSON.stringify(this.affected);
    const kind = { kind: 'types', key, commands: [], schema: cleanBaseSchema };
    const record = await openBaseRecord(this.subject, kind);
    const clean = await record?.read();
    const isSettled = (path: string): boolean =>
      !!now?.checked.includes(path) || !!clean?.unchecked.includes(path);
    if (clean && now?.problems.length === 0 && targets.every(isSettled)) {
      return { ...now, hidden: [] };
    }
    this.baseline = await this.measureStart(signal);
    const { problems, checked } = this.baseline;
    const unchecked = targets.filter((path) => !checked.includes(path));
    if (problems.length === 0) record?.write({ unchecked });
    return this.baseline;
  }

  private async findAffected(states: readonly Overlay[], signal: AbortSignal): Promise<string[]> {
    const { targets, project } = this.subject;
    const isComplete = targets.length === 0 || project.config.types.projects !== undefined;
    const configs = [...this.configs, ...(isComplete ? [] : await allConfigs(this.root))];
    const installations = configs.flatMap((config) => findInstallation(this.root, config) ?? []);
    if (installations.some(isNative)) this.warm = undefined;
    const affected: string[] = [];
    for (const state of states) {
      const find = (compiler: Compiler): Promise<string[]> =>
        affectedConfigs(this.root, compiler, configs, targets);
      affected.push(...(await this.withCompiler(state, find, signal)));
    }
    return [...new Set(affected)];
  }

  private async measureStart(signal: AbortSignal): Promise<Baseline> {
    const { start, targets, purpose, base } = this.subject;
    const typeCheck = await this.measure(start, signal);
    const unparsed = typeCheck.problems
      .filter(({ blocks, finding }) => blocks && finding.category === 'syntax')
      .flatMap(({ finding }) => finding.file ?? []);
    const isPlainCheck = purpose === 'check' && !base && targets.length === 0;
    if (unparsed.length === 0 || isPlainCheck) return { ...typeCheck, hidden: [] };
    // Otherwise the candidate that repairs the syntax would be blamed for every old error.
    const standIns = new Map(
      unparsed.map((file) => [file, languageOf(file) === 'typescript' ? standIn : '']),
    );
    const { problems } = await this.measure(stackOverlays(start, standIns), signal);
    const hidden = problems.filter(({ finding }) => !standIns.has(finding.file ?? ''));
    return { ...typeCheck, hidden };
  }

  private async measure(state: Overlay, signal: AbortSignal): Promise<TypeCheck> {
    const { targets } = this.subject;
    const configs = (this.affected ?? []).filter((config) => existsIn(this.root, state, config));
    const compile = (compiler: Compiler): ReturnType<typeof compileAll> =>
      compileAll(this.root, compiler, configs);
    const projects = configs.length > 0 ? await this.withCompiler(state, compile, signal) : [];
    const judged = targets.length > 0 ? targets : projects.flatMap(({ files }) => files);
    return readTypeCheck(this.root, state, projects, [...new Set(judged)]);
  }

  /** A warm compiler that fails once is given up for `tsc` itself. */
  private async withCompiler<T>(
    state: Overlay,
    use: (compiler: Compiler) => Promise<T>,
    signal: AbortSignal,
  ): Promise<T> {
    try {
      if (this.warm) return await this.warm.with(state, use, signal);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof CompilerTimeout) throw error;
      await this.warm?.dispose();
      this.warm = undefined;
    }
    return this.cold.with(state, use, signal);
  }
}

/** With a trailing slash, and empty for the root. */
function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}
