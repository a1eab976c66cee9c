import { existsSync } from 'node:fs';
import { copyFile, cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { glob } from 'tinyglobby';
import { packageFile } from '../src/support/package-file';
import { foldRun } from '../src/trace/fold';
import { newTracePath, readTrace } from '../src/workspace/trace-store';
import { startEditor, type Editor } from '../test/e2e/support/editor';

/** Each picture is of a real model's recorded run. No reply in one is scripted. */
const pictures = [
  { example: 'buggy-typescript', theme: 'Dark Modern', image: 'code.png' },
  { example: 'wrong-date', theme: 'Light Modern', image: 'timeline.png' },
];

interface Recording {
  file: string;
  id: string;
  target: string;
}

async function recordingOf(example: string): Promise<Recording | undefined> {
  const cwd = packageFile('examples', 'recordings');
  for (const file of (await glob('*.jsonl', { cwd, absolute: true })).sort()) {
    const { id, target } = foldRun((await readTrace(file)).events).header;
    if (target && existsSync(packageFile('examples', example, target.path))) {
      return { file, id, target: target.path };
    }
  }
  return undefined;
}

async function photograph(
  editor: Editor,
  folder: string,
  picture: (typeof pictures)[number],
): Promise<void> {
  const { example, theme, image } = picture;
  const recording = await recordingOf(example);
  if (!recording) return console.warn(`No ${image}: examples/recordings has no run of ${example}.`);
  const { file, id, target } = recording;
  const root = join(folder, example);
  const filter = (path: string): boolean =>
    !['node_modules', '.falsepass'].includes(basename(path));
  await cp(packageFile('examples', example), root, { recursive: true, filter });
  await copyFile(file, newTracePath(root, id));

  const settings = {
    'workbench.colorTheme': theme,
    'workbench.activityBar.location': 'hidden',
    'editor.wordWrap': 'on',
    '[markdown]': { 'editor.wordWrap': 'on' },
    'editor.occurrencesHighlight': 'off',
  };
  const window = await editor.openWindow({ open: root, settings });
  await window.openFile(basename(target));
  await window.keys('Control+b');
  await window.command('Falsepass: Open Trace');
  await window.pick(target);
  await window.webview.getByRole('heading', { level: 1 }).waitFor();
  // The picker leaves the pointer over the divider, which lights up.
  await window.page.mouse.move(0, 0);
  // Syntax colours and live findings arrive after the text.
  await window.page.waitForTimeout(3000);
  await window.page.screenshot({ path: packageFile('docs', 'images', image) });
  await window.close();
}

const editor = await startEditor({ deviceScaleFactor: 1.5 });
const folder = await mkdtemp(join(tmpdir(), 'screenshots-'));
try {
  for (const picture of pictures) await photograph(editor, folder, picture);
} finally {
  await editor.close();
  await rm(folder, { recursive: true, force: true });
}
