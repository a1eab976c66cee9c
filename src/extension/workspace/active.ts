import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { UserError } from '../../support/errors';
import type { Span } from '../../support/text';
import { isWorkable, placeAround, targetOf, type Place, type Target } from './place';

/** While the timeline has the focus there is no active editor, and the one beside it is meant. */
function currentEditor(): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return activeTextEditor ?? visibleTextEditors.find(({ document }) => isWorkable(document));
}

/** The file that a menu passed to a command, or else the one being edited. */
export async function activeTarget(given?: unknown): Promise<Target> {
  if (given instanceof vscode.Uri) return targetOf(await vscode.workspace.openTextDocument(given));
  const editor = currentEditor();
  if (!editor) throw new UserError('Open the file that Falsepass should work on first.');
  return targetOf(editor.document);
}

export function selectionIn(document: vscode.TextDocument): Span | undefined {
  const editor = currentEditor();
  if (editor?.document !== document || editor.selection.isEmpty) return undefined;
  const { start, end } = editor.selection;
  return { start: document.offsetAt(start), end: document.offsetAt(end) };
}

/** The project of the file being edited, or else a workspace folder. None if the user backs out. */
export async function activePlace(): Promise<Place | undefined> {
  const document = currentEditor()?.document;
  const folders = vscode.workspace.workspaceFolders ?? [];
  const isOurs =
    document && (folders.length === 0 || vscode.workspace.getWorkspaceFolder(document.uri));
  if (isOurs && document.uri.scheme === 'file') return (await targetOf(document)).place;

  if (folders.length === 0) throw new UserError('Open a folder, or a file of your project, first.');
  const folder = folders.length > 1 ? await vscode.window.showWorkspaceFolderPick() : folders[0];
  return folder && placeAround(folder.uri.fsPath);
}

/** The projects of the workspace folders and of the files on screen, where they can be opened. */
export async function knownPlaces(): Promise<Place[]> {
  const files = vscode.window.visibleTextEditors.map(({ document }) => document.uri);
  const folders = [
    ...(vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath),
    ...files.filter(({ scheme }) => scheme === 'file').map(({ fsPath }) => dirname(fsPath)),
  ];
  const places = await Promise.allSettled(folders.map(placeAround));
  return places.flatMap((place) => (place.status === 'fulfilled' ? place.value : []));
}
