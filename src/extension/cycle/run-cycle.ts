import * as vscode from 'vscode';
import { kindOf } from '../../workspace/language';
import { ensureSources } from '../prose/choose-sources';
import { activeTarget, selectionIn } from '../workspace/active';
import type { Target } from '../workspace/place';
import { startCycle, type Wish } from './start-cycle';

interface Manner {
  askForTask?: boolean;
  mode?: Wish['mode'];
}

export async function runCycle(given: unknown, { askForTask, mode }: Manner = {}): Promise<void> {
  const target = await activeTarget(given);
  const { document } = target;
  // The text is taken with the selection, because the user may type while being asked things.
  const text = document.getText();
  const wish: Wish = { text, range: selectionIn(document), ...(mode && { mode }) };

  if (askForTask || text.trim() === '') {
    wish.task = await askTask(target, wish);
    if (!wish.task) return;
  }
  if (kindOf(target.path) === 'prose') {
    if (await ensureSources(target)) await startCycle(target, wish);
    return;
  }
  await startCycle(target, wish);
}

async function askTask({ path }: Target, { range }: Wish): Promise<string | undefined> {
  const task = await vscode.window.showInputBox({
    title: `Task for ${range ? `the selection in ${path}` : path}`,
    placeHolder: kindOf(path) === 'code' ? 'Make this handle empty input' : 'Summarise the source',
    ignoreFocusOut: true,
    validateInput: (value) => (value.trim() ? undefined : 'Say what the model should do.'),
  });
  return task?.trim();
}
