import * as vscode from 'vscode';
import { UserError } from '../../support/errors';
import { askHistory } from './ask';
import { historyRoots } from './roots';
import { describeRun } from './rows';

const maxChoices = 500;

/** The trace that a menu passed to a command, or else a recent one that the user picks. */
export async function pickRun(
  given: unknown,
  title: string,
  except?: string,
): Promise<string | undefined> {
  if (given instanceof vscode.Uri) return given.fsPath;
  const { runs } = await askHistory('list', {
    roots: historyRoots(),
    filter: {},
    limit: maxChoices,
  });
  const rows = runs
    .filter(({ trace }) => trace !== except)
    .map((run) => ({ label: run.title, description: describeRun(run), detail: run.headline, run }));
  if (rows.length === 0) throw new UserError('The history has no run to choose.');
  const options = { title, matchOnDescription: true, matchOnDetail: true };
  return (await vscode.window.showQuickPick(rows, options))?.run.trace;
}
