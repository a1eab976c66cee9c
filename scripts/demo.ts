import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Command, Option } from 'commander';
import { execa } from 'execa';
import colors from 'picocolors';
import manifest from '../package.json';
import { messageOf } from '../src/support/errors';
import { packageFile } from '../src/support/package-file';
import {
  defaultExample,
  type Example,
  exampleNamed,
  exampleNames,
  exportPage,
  runInExample,
  type RunResult,
} from './local-model/examples';
import { startServer } from './local-model/servers';
import { obtainWeights } from './local-model/weights';

const options = new Command('npm run demo --')
  .description('Build Falsepass and run its cycle on an example.')
  .addOption(new Option('--example <name>').choices(exampleNames).default(defaultExample))
  .option('--replay', "download nothing: replay a real model's recorded run")
  .parse()
  .opts<{ example: string; replay?: boolean }>();

/** A small model on a processor writes a few words a second, so it gets the shortest framing. */
const localFlags = ['--framing', 'fresh-call', '--max-attempts', '3', '--max-seconds', '420'];

function step(text: string): void {
  console.log(`\n${colors.bold(text)}`);
}

function runCycle(example: Example): Promise<RunResult> {
  if (options.replay) return replay(example);
  if (!process.env.FALSEPASS_MODEL?.trim()) return runLocallyOrReplay(example);
  step(`Running the cycle on examples/${example.name} with your model`);
  return runInExample(example, ['run', example.target]);
}

async function runLocallyOrReplay(example: Example): Promise<RunResult> {
  step('FALSEPASS_MODEL is not set, so a small open model will run on this machine');
  console.log('To skip the download, stop this and run: npm run demo -- --replay');
  try {
    const result = await runLocally(example);
    if (result.stopReason === 'time-budget') console.log('The model is too slow on this machine.');
    else if (result.outcome !== 'error') return result;
  } catch (error) {
    console.log(messageOf(error));
  }
  console.log('A local model cannot be run here.');
  return replay(example);
}

async function runLocally(example: Example): Promise<RunResult> {
  const weights = await obtainWeights();
  const server = await startServer('node-llama-cpp', weights);
  try {
    step(`Running the cycle on examples/${example.name} with ${weights.name}`);
    console.log(
      'This takes a few minutes. A model this small often fails, and that is shown too.\n',
    );
    return await runInExample(example, ['run', example.target, ...localFlags], server.env);
  } finally {
    await server.stop();
  }
}

function replay(wanted: Example): Promise<RunResult> {
  const example = existsSync(wanted.recording) ? wanted : exampleNamed(defaultExample);
  if (example !== wanted) console.log(`examples/${wanted.name} has no recording.`);
  step(`Replaying a recorded run on examples/${example.name}`);
  console.log("The replies are a real model's, from a recording. The anchors run now.\n");
  return runInExample(example, ['replay', example.recording]);
}

async function demo(): Promise<void> {
  step('Building Falsepass and packaging the extension');
  await execa('npm', ['run', '--silent', 'package'], { cwd: packageFile() });

  const { example, trace, outcome } = await runCycle(exampleNamed(options.example));
  const page = join(dirname(dirname(trace)), 'demo.html');
  await exportPage(trace, page);

  const here = (path: string): string => relative(process.cwd(), path);
  step('Open the timeline of this run in a browser');
  console.log(`  ${pathToFileURL(page).href}`);
  step('Install the extension and try it on the same file');
  console.log(
    `  code --install-extension ${here(packageFile(`${manifest.name}-${manifest.version}.vsix`))}`,
  );
  console.log(`  code ${here(example.folder)} ${here(join(example.folder, example.target))}`);
  console.log('  Then press F1 and type "Falsepass".');
  // An escalation is the cycle working; these two are not.
  if (outcome === 'error' || outcome === 'unchecked') process.exitCode = 2;
}

await demo().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 2;
});
