import type { Command } from 'commander';
import { replayRun } from '../../runs/replay';
import { foldRun } from '../../trace/fold';
import { openProject } from '../../workspace/project';
import { readTrace } from '../../workspace/trace-store';
import { concludeRun, watchRun } from '../output/run';

export function define(command: Command): void {
  command
    .description("Play a trace's model replies through today's anchors. This runs its code.")
    .argument('<trace>', 'the trace to replay')
    .option('--json', 'print the result as JSON')
    .action(async (trace: string, { json }: { json?: boolean }) => {
      const run = foldRun((await readTrace(trace)).events);
      const setting = { project: await openProject(process.cwd()), trusted: true };
      concludeRun(await replayRun(run, setting, watchRun(json)), json);
    });
}
