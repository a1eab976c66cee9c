import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { dataPath } from '../src/workspace/data-folder';
import { codeServer, startEditor, type Editor } from '../test/e2e/support/editor';
import { bothFail, bothPass, falsePass, storeRun } from '../test/history/stored-runs';
import { falsepass } from '../test/support/cli';
import { activationOf, type Activation } from './editor-clock';
import { median, medianMs, timeMs, type Benchmark, type Figure } from './measure';

const manyRuns = 10_000;
const limitMs = 1000;
const rounds = 3;

interface Opening extends Activation {
  /** From the click to the first rows, in milliseconds. */
  rows: number;
}

/** Times the history of 10,000 runs of three attempts each, beside that of a single run. */
export const benchmark: Benchmark = async () => {
  const [small, large] = [await projectWith(1), await projectWith(manyRuns)];
  try {
    return [...(await onCommandLine(small, large)), ...(await inEditor(small, large))];
  } finally {
    await Promise.all([small, large].map((root) => rm(root, { recursive: true, force: true })));
  }
};

async function projectWith(runs: number): Promise<string> {
  const root = await mkdtemp(join(tmpdir(), 'bench-history-'));
  await writeFile(join(root, 'falsepass.json'), '{}');
  for (let run = 0; run < runs; run++) {
    const attempts = [falsePass, bothFail, bothPass];
    storeRun(root, `run-${run}`, { attempts, path: `src/module-${run % 500}.ts` });
  }
  return root;
}

function milliseconds(name: string, ms: number, limit?: number): Figure {
  const value = `${Math.round(ms)} ms`;
  return limit === undefined
    ? { name, value }
    : { name, value, target: `< ${limit} ms`, met: ms < limit };
}

async function onCommandLine(small: string, large: string): Promise<Figure[]> {
  const list = (root: string) => async (): Promise<void> => {
    const { stdout } = await falsepass(root, ['history']);
    if (!stdout.includes('module-')) throw new Error('The history listed no run.');
  };
  return [
    milliseconds('Command line, 1 run', await medianMs(5, list(small))),
    milliseconds('Command line, 10,000 runs, building the index', await timeMs(list(large))),
    milliseconds('Command line, 10,000 runs', await medianMs(5, list(large)), limitMs),
  ];
}

async function inEditor(small: string, large: string): Promise<Figure[]> {
  if ((await execa(codeServer, ['--version'], { reject: false })).failed) {
    return [{ name: 'Editor', value: 'not measured: code-server is not on the PATH' }];
  }
  const editor = await startEditor();
  try {
    const one: Opening[] = [];
    const many: Opening[] = [];
    while (many.length < rounds) {
      one.push(await openView(editor, small));
      many.push(await openView(editor, large));
    }
    await rm(dataPath(large, 'index.cache'));
    const unindexed = await openView(editor, large);
    const middle = (openings: Opening[], key: keyof Opening): number =>
      median(openings.map((opening) => opening[key]));
    return [
      milliseconds('View, click to first rows: 1 run', middle(one, 'rows')),
      milliseconds('View, click to first rows: 10,000 runs', middle(many, 'rows'), limitMs),
      milliseconds('View, click to first rows: 10,000 runs, no index', unindexed.rows, limitMs),
      milliseconds('Activation, 1 run', middle(one, 'own')),
      milliseconds('Activation, 10,000 runs', middle(many, 'own'), 50),
    ];
  } finally {
    await editor.close();
  }
}

/** Runs in the page, so that the time holds none of the driver's polling. */
const clickToFirstRow = `new Promise((resolve) => {
  const startedAt = performance.now();
  document.querySelector('.activitybar a[aria-label^="Falsepass"]').click();
  const look = () => document.querySelector('.sidebar .monaco-list-row[aria-label*="module-"]')
    ? resolve(performance.now() - startedAt)
    : requestAnimationFrame(look);
  look();
})`;

/** In a new window, where the click also has to load the view's code and start its thread. */
async function openView(editor: Editor, root: string): Promise<Opening> {
  const window = await editor.openWindow({ open: root });
  const { page } = window;
  try {
    await page.locator('.activitybar a[aria-label^="Falsepass"]').waitFor();
    await page.waitForTimeout(5000);
    const rows = await page.evaluate<number>(clickToFirstRow);
    return { rows, ...(await activationOf(window)) };
  } finally {
    await window.close();
  }
}
