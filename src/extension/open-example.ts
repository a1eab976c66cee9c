import { cp } from 'node:fs/promises';
import * as vscode from 'vscode';
import { packageFile } from '../support/package-file';
import { extensionContext } from './support/context';

/** Opens a fresh copy, so that the wrong date is there to be found every time. */
export async function openExample(): Promise<void> {
  const folder = vscode.Uri.joinPath(extensionContext().globalStorageUri, 'wrong-date').fsPath;
  await cp(packageFile('examples', 'wrong-date'), folder, { recursive: true });
  const summary = vscode.Uri.joinPath(vscode.Uri.file(folder), 'summary.md');
  await vscode.window.showTextDocument(summary, { preview: false });
}
