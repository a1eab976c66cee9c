import * as vscode from 'vscode';
import { UserError } from '../../support/errors';
import { runJob } from '../engine/engine';
import { openModels } from '../models/open-models';
import { withCancellableProgress } from '../support/progress';
import { readOnlyUri, textColumn } from '../support/read-only';
import type { Target } from '../workspace/place';
import { startCycle, type Wish } from './start-cycle';

/** Has the model draft a test for the task and, if the user approves it, runs the cycle with it. */
export async function runWithNewTest(target: Target, wish: Wish): Promise<void> {
  const { place, path, document } = target;
  const { task, text = document.getText() } = wish;
  if (task === undefined) throw new UserError('A test needs a task to check.');
  const models = await openModels();
  if (!models) return;

  const request = { project: place.project, path, text, task, model: models.model };
  const test = await withCancellableProgress('Falsepass: drafting a test', (signal) =>
    runJob('draftTest', request, { signal }),
  );

  const decision = await review(test);
  if (decision === 'redraft') return runWithNewTest(target, wish);
  if (decision !== 'approve') return;
  await vscode.window.showTextDocument(document, { viewColumn: textColumn() });
  const extraFiles = new Map(wish.extraFiles).set(test.path, test.text);
  await startCycle(target, { ...wish, extraFiles });
}

async function review(test: { path: string; text: string }): Promise<string | undefined> {
  const draft = readOnlyUri(test.path, test.text);
  await vscode.window.showTextDocument(draft, { viewColumn: vscode.ViewColumn.Beside });
  // A notification, because a dialog or a picker would cover what the user has to read.
  const buttons = [
    { title: 'Approve and Run', decision: 'approve' },
    { title: 'Draft Another', decision: 'redraft' },
  ];
  const question = 'Does this test check your task? It joins your project only if you apply.';
  const answer = await vscode.window.showWarningMessage(question, ...buttons);

  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  const isDraft = ({ input }: vscode.Tab): boolean =>
    input instanceof vscode.TabInputText && input.uri.toString() === draft.toString();
  await vscode.window.tabGroups.close(tabs.filter(isDraft));
  return answer?.decision;
}
