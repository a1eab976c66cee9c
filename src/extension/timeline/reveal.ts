import * as vscode from 'vscode';
import { UserError } from '../../support/errors';
import type { Finding } from '../../trace/findings';
import type { Attempt } from '../../trace/run';
import { rangeOf } from '../problems/problems';
import { holds } from '../problems/show-findings';
import { spanFinder } from '../problems/spans';
import { readOnlyUri, textColumn } from '../support/read-only';
import { openDocument, type Place } from '../workspace/place';
import type { ShownRun } from './shown-run';

/** Jumps to a finding, in the text that it was found in. */
export async function revealFinding(
  shown: ShownRun,
  place: Place,
  attempt: Attempt,
  finding: Finding,
): Promise<void> {
  const target = shown.context.path;
  const path = finding.file ?? target;
  if (path === undefined) throw new UserError('This finding is not about any one file.');

  const open = async (text?: string | null): Promise<vscode.TextDocument> =>
    typeof text === 'string'
      ? vscode.workspace.openTextDocument(readOnlyUri(`attempt ${attempt.index}/${path}`, text))
      : openDocument(place, path);
  let document = await open(shown.context.extraFiles?.get(path));
  if (path === target && !holds(document, attempt)) document = await open(attempt.text);

  // A cursor, not a selection, which the next cycle would take for the part to rewrite.
  const { start } = rangeOf(document, spanFinder(document.getText())(finding));
  const selection = new vscode.Range(start, start);
  await vscode.window.showTextDocument(document, { selection, viewColumn: textColumn() });
}
