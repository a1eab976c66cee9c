import type { Command } from 'commander';
import { UserError } from '../../support/errors';
import { oneLine, plural } from '../../support/text';
import type { ClaimStatus } from '../../trace/audit-events';
import { standingOf, type AuditedTurn } from '../../trace/audit-fold';
import { auditHeadline } from '../../trace/audit-headline';
import type { TraceEvent } from '../../trace/events';
import { foldRun } from '../../trace/fold';
import type { Attempt, Run } from '../../trace/run';
import { auditTranscript, type TranscriptAudit } from '../../transcripts/audit';
import { eventsOf } from '../../transcripts/audit-trace';
import { findProjectRoot, openProject } from '../../workspace/project';
import { exitStatus } from '../exit-status';
import { interruptSignal } from '../interrupt';
import { print, printJson, printProgress, styled, type Line, type Piece } from '../output/print';
import { tidyHistory } from '../tidy-history';
import { findingLines, resultLines } from '../output/results';

interface Options {
  verify?: boolean;
  save?: boolean;
  all?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description('Hold what a coding agent claimed against what its transcript shows. No model.')
    .argument('[transcript]', "an agent's log (default: the newest for this project)")
    .option('--verify', "settle an unverified last claim by running this project's anchors")
    .option('--save', 'keep the audit as a trace, for the timeline and reports')
    .option('--all', 'show the attempts and evidence of every turn, not just the last')
    .option('--json', 'print the result as JSON')
    .action(async (transcript: string | undefined, options: Options) => {
      process.exitCode = await auditCommand(transcript ?? (await newestTranscript()), options);
    });
}

async function newestTranscript(): Promise<string> {
  const { findTranscripts } = await import('../../transcripts/locate');
  const root = findProjectRoot(process.cwd());
  const [newest] = await findTranscripts(root);
  if (!newest)
    throw new UserError(`Found no agent's transcript for ${root}. Name the file to audit.`);
  printProgress(`Auditing the last run of ${newest.agent}: ${newest.path}`);
  return newest.path;
}

async function auditCommand(transcript: string, options: Options): Promise<number> {
  const audit = await auditTranscript(transcript);
  const events = eventsOf(audit);
  const judged = events.findLast((event) => event.type === 'claim-judged');
  if (options.verify && judged?.status === 'unverified') {
    const { verifyClaim } = await import('../../agents/verify');
    const project = await openProject(process.cwd());
    printProgress(`Running the anchors of ${project.root}`);
    events.push(...(await verifyClaim({ project, trusted: true }, judged, interruptSignal())));
  }
  const trace = options.save ? await keep(events) : undefined;
  const run = foldRun(events);

  if (options.json) printJson({ ...jsonOf(audit, run), trace });
  else print(...linesOf(audit, run, options), ...(trace ? [styled('dim', `Trace: ${trace}`)] : []));
  const last = run.audit?.turns.at(-1);
  const isSilent = last?.status === 'no-claim' && audit.toolResults > 0;
  return isSilent ? exitStatus.pass : exitStatus[run.end?.outcome ?? 'unchecked'];
}

async function keep(events: readonly TraceEvent[]): Promise<string> {
  const { keepAudit } = await import('../../runs/keep-audit');
  const project = await openProject(process.cwd());
  const trace = await keepAudit(project, events);
  await tidyHistory(project);
  return trace;
}

function jsonOf({ path, format, skipped, toolResults, turns }: TranscriptAudit, run: Run): object {
  const last = run.audit?.turns.at(-1);
  const settled = last && { ...standingOf(last), verification: last.verification?.results };
  const { sentence, notes } = auditHeadline(run);
  return {
    format,
    path,
    skipped,
    toolResults,
    headline: sentence,
    notes,
    turns: turns.map((turn, index) => (index === last?.turn ? { ...turn, ...settled } : turn)),
    attempts: run.attempts.map(({ index, anchorVerdict, categories, repeated, results }) => ({
      index,
      files: run.audit?.edits[index],
      anchorVerdict,
      categories,
      repeated,
      results,
    })),
  };
}

const marks: Record<ClaimStatus, Piece> = {
  supported: styled('green', '✓ supported   '),
  contradicted: styled('red', '✗ contradicted'),
  unverified: styled('yellow', '? unverified  '),
  'no-claim': styled('dim', '- no claim    '),
};
const tones = { pass: 'green', fail: 'red', caution: 'yellow', running: 'dim' } as const;
const maxFindingsInAttempt = 3;

function linesOf(audit: TranscriptAudit, run: Run, { all }: Options): Line[] {
  const turns = run.audit?.turns ?? [];
  const { tone, sentence, notes } = auditHeadline(run);
  const attempts = new Map(run.attempts.map((attempt) => [attempt.index, attempt]));
  const turnLines = turns.flatMap((turn) => {
    const words = oneLine(turn.claim === null ? turn.prompt : `“${turn.claim}”`, 200);
    const heading: Line = [`Turn ${turn.turn + 1}  `, marks[standingOf(turn).status], `  ${words}`];
    if (!all && turn !== turns.at(-1)) return [heading];
    const own = turn.attempts.flatMap((index) => attempts.get(index) ?? []);
    return [
      heading,
      ...own.flatMap((attempt) => attemptLines(attempt, run)),
      ...evidenceLines(turn),
    ];
  });
  return [
    styled('dim', `${audit.format}, ${plural(audit.turns.length, 'turn')}`),
    ...turnLines,
    '',
    styled(tones[tone], sentence),
    ...notes,
  ];
}

function attemptLines({ index, results, repeated }: Attempt, { audit }: Run): Line[] {
  const files = audit?.edits[index] ?? [];
  const edited = files.length > 0 ? `: edited ${oneLine(files.join(', '), 160)}` : '';
  const again = repeated.length > 0 ? ` (repeats ${repeated.join(', ')})` : '';
  return [
    styled('bold', `  Attempt ${index}${edited}${again}`),
    ...results.flatMap((result) => resultLines(result, maxFindingsInAttempt)),
  ];
}

function evidenceLines({ evidence, flags, verification }: AuditedTurn): Line[] {
  const quoted = evidence ? `$ ${evidence.command}\n${evidence.output}`.trim().split('\n') : [];
  const verified = verification?.results.flatMap((result) => resultLines(result)) ?? [];
  return [
    ...(evidence ? [styled('bold', '  Deciding evidence')] : []),
    ...quoted.map((line) => `    │ ${line}`),
    ...flags.flatMap(findingLines),
    ...(verification ? [styled('bold', '  On the working tree now'), ...verified] : []),
  ];
}
