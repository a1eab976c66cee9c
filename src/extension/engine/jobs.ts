import type { MessagePort } from 'node:worker_threads';
import type { CheckRequest, Observer, RunRequest, Setting } from '../../runs/requests';
import type { TestRequest } from '../../runs/write-test';
import type { ExportRequest } from '../../share/export-trace';
import type { AuditedTurn } from '../../trace/audit-fold';
import type { Delta, TraceEvent } from '../../trace/events';
import type { Run } from '../../trace/run';
import type { HistoryJobs } from '../history/jobs';
import type { ExperimentRequest, ReportExport, SittingRequest } from '../lab/worker-jobs';
import type { ReviewJobs } from '../review/jobs';
import type { AuditRequest } from './audit';
import type { ProseRequest } from './check-prose';
import type { ModelCall } from './lent-models';

/**
 * What the worker thread can do. Inputs and results are plain data, except that a field of the
 * input may hold models.
 */
export const jobs = {
  async run(request: RunRequest, observer: Observer) {
    await findTools();
    await (await import('../../runs/start-run')).startRun(request, observer);
  },
  async check(request: CheckRequest, observer: Observer) {
    await findTools();
    await (await import('../../runs/record-check')).recordCheck(request, observer);
  },
  async replay({ run, ...setting }: Setting & { run: Run }, observer: Observer) {
    await findTools();
    await (await import('../../runs/replay')).replayRun(run, setting, observer);
  },
  async draftTest(request: TestRequest, { signal }: Observer) {
    return (await import('../../runs/write-test')).draftTest(request, signal);
  },
  async exportTrace(request: ExportRequest) {
    await (await import('../../share/export-trace')).exportTrace(request);
  },
  async estimateExperiment(request: ExperimentRequest) {
    return (await import('../lab/worker-jobs')).estimate(request);
  },
  async runExperiment(request: SittingRequest, observer: Observer) {
    await findTools();
    return (await import('../lab/worker-jobs')).conduct(request, observer);
  },
  async readReport({ folder }: { folder: string }) {
    return (await (await import('../lab/worker-jobs')).readReport(folder)).report;
  },
  async exportReport(request: ReportExport) {
    await (await import('../lab/worker-jobs')).saveReport(request);
  },
  async findTranscripts({ root, editorFolders }: { root: string; editorFolders: string[] }) {
    return (await import('../../transcripts/locate')).findTranscripts(root, { editorFolders });
  },
  async audit(request: AuditRequest, { signal }: Observer) {
    return (await import('./audit')).audit(request, signal);
  },
  async verifyClaim({ turn, ...setting }: Setting & { turn: AuditedTurn }, { signal }: Observer) {
    await findTools();
    return (await import('../../agents/verify')).verifyClaim(setting, turn, signal);
  },
  async checkForModel({ input, ...setting }: Setting & { input: unknown }, { signal }: Observer) {
    await findTools();
    const { checkTool, describeResults, runCheckTool } = await import('../../agents/check-tool');
    const { results } = await runCheckTool(checkTool.inputSchema.parse(input), setting, signal);
    return describeResults(results);
  },
  async checkProse(request: ProseRequest) {
    return (await import('./check-prose')).checkProse(request);
  },
  async readTrace({ path }: { path: string }) {
    return (await import('../../workspace/trace-store')).readTrace(path);
  },
  async history({ name, input }: { name: keyof HistoryJobs; input: object }): Promise<unknown> {
    // `askHistory` has checked that the input suits the job of that name.
    return (await import('../history/jobs')).historyJobs[name](input as never);
  },
  async review({ name, input }: { name: keyof ReviewJobs; input: object }): Promise<unknown> {
    return (await import('../review/jobs')).reviewJobs[name](input as never);
  },
  async reviewerName({ root, given }: { root: string; given?: string }) {
    return (await import('../../history/review/reviewer')).reviewerName(root, given);
  },
  async branchStart({ root }: { root: string }) {
    await findTools();
    return (await import('../../workspace/git')).branchStart(root);
  },
  async listChanges({ root, base }: { root: string; base: string }) {
    const { files } = await (await import('../../workspace/git')).loadBase(root, base);
    return [...files.keys()];
  },
};

let pathRepaired: Promise<void> | undefined;

function findTools(): Promise<void> {
  return (pathRepaired ??= import('./shell-path').then(({ repairPath }) =>
    repairPath(process.env),
  ));
}

export type JobName = keyof typeof jobs;
export type JobInput<Name extends JobName> = Parameters<(typeof jobs)[Name]>[0];
export type JobResult<Name extends JobName> = Awaited<ReturnType<(typeof jobs)[Name]>>;

export interface JobOrder {
  name: JobName;
  input: object;
  port: MessagePort;
}

export type JobNote =
  | { trace: string }
  | { event: TraceEvent }
  | { delta: Delta }
  | { notice: string }
  | { share: number; message: string }
  | { call: ModelCall };
