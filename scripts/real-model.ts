import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { Command, Option } from 'commander';
import { messageOf, UserError } from '../src/support/errors';
import { packageFile } from '../src/support/package-file';
import { foldRun } from '../src/trace/fold';
import type { Run } from '../src/trace/run';
import { falsePassRate } from '../src/trace/summary';
import { readTrace } from '../src/workspace/trace-store';
import { type Example, exampleNamed, exampleNames, runInExample } from './local-model/examples';
import { type ServerName, serverNames, startServer } from './local-model/servers';
import { obtainWeights, weightsAt } from './local-model/weights';

const program = new Command('npm run real-model --')
  .description('Run the cycle on the examples, with a real model behind a real server.')
  .argument('[flags...]', 'for `falsepass run`, after a second --')
  .addOption(new Option('--server <name>').choices(serverNames).default('llama.cpp'))
  .addOption(new Option('--example <name...>').choices(exampleNames).default(exampleNames))
  .option('--gguf <file>', "the model (default: the demo's, downloaded once)")
  .option('--record', 'keep each trace in examples/recordings, for the demo to replay')
  .parse();
const options = program.opts<{
  server: ServerName;
  example: string[];
  gguf?: string;
  record?: boolean;
}>();

function rowOf({ name }: Example, run: Run): string {
  const { attempts, end, tokens } = run;
  const { approved, of } = falsePassRate(attempts);
  const faults = attempts.flatMap(({ replyFault }) => replyFault?.category ?? []);
  const unread = attempts.filter(({ review }) => review?.verdict === 'unknown');
  const seconds = Math.round((run.lastEventAt - run.startedAt) / 1000);
  const cells = [name, `${end?.outcome} (${end?.stopReason})`, attempts.length - 1];
  cells.push(`${approved} of ${of}`, faults.join(', ') || 'none', unread.length, tokens, seconds);
  return `| ${cells.join(' | ')} |`;
}

/** Copies the trace as it is, so it is refused if it would publish a path of this machine. */
async function record({ recording }: Example, trace: string): Promise<void> {
  const text = await readFile(trace, 'utf8');
  const folders = [packageFile(), homedir(), tmpdir()];
  const shown = folders.find((folder) => text.includes(JSON.stringify(folder).slice(1, -1)));
  if (shown) throw new UserError(`${trace} names ${shown}, so it was not kept as a recording.`);
  await mkdir(dirname(recording), { recursive: true });
  await writeFile(recording, text);
}

async function runExamples(): Promise<void> {
  const weights = options.gguf === undefined ? await obtainWeights() : weightsAt(options.gguf);
  const server = await startServer(options.server, weights);
  const rows: string[] = [];
  try {
    for (const example of options.example.map(exampleNamed)) {
      const args = ['run', example.target, ...program.args];
      const { trace, outcome } = await runInExample(example, args, server.env);
      rows.push(rowOf(example, foldRun((await readTrace(trace)).events)));
      // The model may fail; the server, the anchors and Falsepass may not.
      if (outcome !== 'passed' && outcome !== 'escalated') process.exitCode = 1;
      else if (options.record) await record(example, trace);
    }
  } finally {
    await server.stop();
  }
  console.log(`\n${weights.name} behind ${options.server}\n`);
  console.log(
    '| Example | Outcome | Attempts | False passes | Reply faults | Unread verdicts | Tokens | Seconds |',
  );
  console.log(`|${' --- |'.repeat(8)}\n${rows.join('\n')}`);
}

await runExamples().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 2;
});
