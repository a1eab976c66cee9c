import type { Command } from 'commander';
import { replayRun } from '../../runs/replay';
import { openProject } from '../../workspace/project';
import { openNamedRun, runArgument } from '../named-run';
import { concludeRun, watchRun } from '../output/run';

export function define(command: Command): void {
  command
    .description("Play a trace's model replies through today's anchors. This runs its code.")
    .argument('<run>', runArgument)
    .option('--json', 'print the result as JSON')
    .action(async (name: string, { json }: { json?: boolean }) => {
      const setting = { project: await openProject(process.cwd()), trusted: true };
      const { run } = await openNamedRun(setting.project.root, name);
      concludeRun(await replayRun(run, setting, watchRun(json)), json);
    });
}
