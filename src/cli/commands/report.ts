import { writeFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { standalonePage } from '../../share/page';
import { foldRun } from '../../trace/fold';
import { readTrace } from '../../workspace/trace-store';
import { print } from '../output/print';

export function define(command: Command): void {
  command
    .description('Export a trace.')
    .argument('<trace>', 'the trace to export')
    .requiredOption('--html <file>', 'write the timeline as one HTML file that works offline')
    .action(async (trace: string, { html }: { html: string }) => {
      const { events } = await readTrace(trace);
      const { header } = foldRun(events);
      const title = header.target?.path ?? header.title ?? header.id;
      const shown = { events, live: false, actionable: false, notices: [] };
      await writeFile(html, await standalonePage(title, { type: 'show-run', ...shown }));
      print(`Wrote ${html}.`);
    });
}
