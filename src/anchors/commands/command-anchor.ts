import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../../support/errors';
import type { AnchorResult } from '../../trace/findings';
import type { CommandSettings } from '../../workspace/config/tools';
import type { Overlay } from '../../workspace/overlay';
import { untrustedSummary, type Anchor, type Subject } from '../anchor';
import { takesFiles } from './command-line';
import { judge, type Outcome } from './judge';
import { runTool } from './run-tool';
import { toFindings } from './tool-findings';

/** One of the user's own commands, run on the scratch copy. */
export class CommandAnchor implements Anchor {
  private start?: Outcome;

  constructor(
    readonly id: string,
    private readonly settings: CommandSettings,
    private readonly subject: Subject,
    private readonly files: readonly string[],
  ) {}

  async check(candidate: Overlay, signal: AbortSignal): Promise<AnchorResult> {
    const identity = { anchor: this.id, ...(this.settings.guard && { guard: true }) };
    try {
      if (!this.subject.trusted) throw new UserError(untrustedSummary);
      return { ...identity, ...(await this.compare(candidate, signal)) };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { ...identity, status: 'unchecked', summary: error.message, findings: [] };
    }
  }

  private async compare(
    candidate: Overlay,
    signal: AbortSignal,
  ): Promise<Omit<AnchorResult, 'anchor'>> {
    const { id: name, settings, subject } = this;
    const start = (this.start ??= await this.measure(subject.start, signal));
    const isStart = isDeepStrictEqual(candidate, subject.start);
    const now = isStart ? start : await this.measure(candidate, signal);
    if (!now) return { status: 'left-out', summary: `No file is left for ${name}.`, findings: [] };
    const hasHistory = subject.purpose === 'cycle' || subject.base !== undefined || !isStart;
    const result = judge({ name, settings, targets: subject.targets, start, now, hasHistory });
    return { ...result, command: now.commandLine };
  }

  /** Nothing, where the command wants files and that state has none of them. */
  private async measure(state: Overlay, signal: AbortSignal): Promise<Outcome | undefined> {
    const { project, scratch } = this.subject;
    const { root } = project;
    const files = this.files.filter((file) =>
      state.has(file) ? state.get(file) !== null : existsSync(join(root, file)),
    );
    if (files.length === 0 && takesFiles(this.settings.run)) return undefined;
    const run = await scratch.with(
      state,
      (copy, turn) => runTool(this.settings, copy, turn, files, signal),
      signal,
    );
    const fallbackFile = files.length === 1 ? files[0] : undefined;
    const found = await toFindings(this.id, run.complaints, { root, state, fallbackFile });
    return { ...run, found };
  }
}
