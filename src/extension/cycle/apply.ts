import * as vscode from 'vscode';
import { mergeEdits } from '../../cycle/merge';
import { UserError } from '../../support/errors';
import { withLf } from '../../support/text';
import type { Attempt } from '../../trace/run';
import { readThrough, type Overlay } from '../../workspace/overlay';
import { appendEvent } from '../../workspace/trace-store';
import { rangeOf } from '../problems/problems';
import { showFindings } from '../problems/show-findings';
import { editBetween } from '../problems/spans';
import { readOnlyUri, textColumn } from '../support/read-only';
import { inert } from '../support/report';
import type { ShownRun } from '../timeline/shown-run';
import { openDocument, uriOf, type Place } from '../workspace/place';

/** An attempt, with the file that it was written for. */
export interface Candidate {
  shown: ShownRun;
  place: Place;
  path: string;
  attempt: Attempt;
  text: string;
}

/** Shows in the diff editor what applying would change. */
export async function preview(candidate: Candidate): Promise<void> {
  const { place, path, attempt, text } = candidate;
  const document = await openDocument(place, path);
  const result = readOnlyUri(path, merged(candidate, document) ?? text);
  const title = `${path} ↔ attempt ${attempt.index}`;
  const options = { viewColumn: textColumn() };
  await vscode.commands.executeCommand('vscode.diff', document.uri, result, title, options);
}

/** One undoable edit. It is left unsaved, and the editor keeps the file's encoding. */
export async function apply(candidate: Candidate): Promise<void> {
  const { shown, place, path, attempt } = candidate;
  if (shown.run.header.redacted) {
    throw new UserError('An export masked parts of this run’s text, so it cannot be applied.');
  }
  if (attempt.anchorVerdict !== 'pass' && !(await confirmUnpassed(attempt))) return;
  const edit = await creationOf(place, shown.context.extraFiles);
  const document = await openDocument(place, path);
  const column = { viewColumn: textColumn(), preview: false };
  const editor = await vscode.window.showTextDocument(document, column);

  // Nothing may be awaited from here to `applyEdit`, which would overwrite what is typed meanwhile.
  const result = merged(candidate, document);
  if (result === undefined) return void reportConflict(candidate);
  const change = editBetween(document.getText(), result);
  const range = rangeOf(document, change);
  edit.replace(document.uri, range, change.text);
  if (!(await vscode.workspace.applyEdit(edit))) {
    throw new UserError(`${path} is read-only, or changed just now. Nothing was applied to it.`);
  }
  editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);

  const event = { type: 'applied', attempt: attempt.index, at: Date.now() } as const;
  shown.addEvent(event);
  warnOfGaps(candidate, result);
  await showFindings(place, shown.run.header, attempt, path);
  if (shown.trace) appendEvent(shown.trace, event);
}

/** The attempt on top of the user's edits, in the document's line endings. None if they clash. */
function merged({ shown, text }: Candidate, document: vscode.TextDocument): string | undefined {
  const current = withLf(document.getText());
  const texts = shown.run.attempts.map((attempt) => withLf(attempt.text ?? ''));
  const original = withLf(shown.context.original ?? texts[0] ?? '');
  // Another attempt of the run is not the user's typing, so this one may replace it.
  const holdsAnAttempt = current !== '' && texts.includes(current);
  const result = mergeEdits(holdsAnAttempt ? current : original, withLf(text), current);
  return document.eol === vscode.EndOfLine.CRLF ? result?.replaceAll('\n', '\r\n') : result;
}

async function creationOf(place: Place, files?: Overlay): Promise<vscode.WorkspaceEdit> {
  const edit = new vscode.WorkspaceEdit();
  for (const [path, text] of files ?? []) {
    const uri = uriOf(place, path);
    const existing = await readThrough(place.project.root, new Map(), path);
    if (!uri || text === null || existing === text) continue;
    if (existing !== null) {
      throw new UserError(`The approved test would replace ${path}. Rename that file, then apply.`);
    }
    edit.createFile(uri, { contents: Buffer.from(text) });
  }
  return edit;
}

async function confirmUnpassed({ index, anchorVerdict }: Attempt): Promise<boolean> {
  const state = anchorVerdict === 'fail' ? 'failed its anchors' : 'could not be checked';
  const question = `Attempt ${index} ${state}. Apply it anyway?`;
  return (await vscode.window.showWarningMessage(question, { modal: true }, 'Apply')) !== undefined;
}

async function reportConflict(candidate: Candidate): Promise<void> {
  const { path, attempt } = candidate;
  const message =
    `You have changed the same lines of ${path} as attempt ${attempt.index}, so nothing was ` +
    'applied. Compare the two, or run the cycle again.';
  if (await vscode.window.showWarningMessage(inert(message), 'Compare')) await preview(candidate);
}

function warnOfGaps({ shown, text }: Candidate, result: string): void {
  if (withLf(result) !== withLf(text)) {
    void vscode.window.showInformationMessage(
      'Applied, and your own edits were kept. No anchor has checked the two together.',
    );
  }
  if (shown.run.header.baseTests) {
    void vscode.window.showWarningMessage(
      "This attempt was checked with the base revision's tests. Your own copies of them are " +
        'still as they were changed: restore them from Source Control.',
    );
  }
}
