import { existsSync, realpathSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import * as vscode from 'vscode';
import { indexFileName } from '../../history/layout';
import { UserError } from '../../support/errors';
import { dataFolderName, dataPath } from '../../workspace/data-folder';
import { extensionContext } from '../support/context';
import { rootFor } from '../workspace/root';
import { refreshViews } from './side-bar';
import { StoreWatcher } from './store-watcher';

const rootsKey = 'history.roots';
/** A run writes many times a second. */
const refreshMs = 700;

const changes = new vscode.EventEmitter<void>();
/** Fires when this window or any other process has changed what is stored. */
export const onStoreChanged = changes.event;

let timer: NodeJS.Timeout | undefined;

const stores = new StoreWatcher(announceSoon);
/** Finds the projects that begin to store something. */
const watcher = vscode.workspace.createFileSystemWatcher(`**/${dataFolderName}/**`);
extensionContext().subscriptions.push(
  stores,
  watcher,
  watcher.onDidCreate(noticeFile),
  watcher.onDidChange(noticeFile),
  watcher.onDidDelete(noticeFile),
  onStoreChanged(refreshViews),
  vscode.workspace.onDidChangeWorkspaceFolders(announceSoon),
  vscode.window.onDidChangeWindowState(({ focused }) => focused && announceSoon()),
  vscode.window.onDidChangeVisibleTextEditors(() => {
    const known = rememberedRoots();
    if (historyRoots().some((root) => !known.includes(root))) announceSoon();
  }),
);

function noticeFile({ fsPath }: vscode.Uri): void {
  const [root = '', inside = ''] = fsPath.split(`${sep}${dataFolderName}${sep}`);
  if (inside.startsWith(indexFileName)) return;
  remember([root]);
  announceSoon();
}

function announceSoon(): void {
  timer ??= setTimeout(announceChange, refreshMs);
}

export function announceChange(): void {
  clearTimeout(timer);
  timer = undefined;
  changes.fire();
}

function rememberedRoots(): string[] {
  return extensionContext().workspaceState.get<string[]>(rootsKey, []);
}

function remember(roots: readonly string[]): void {
  const known = rememberedRoots();
  const fresh = roots.filter((root) => !known.includes(root));
  if (fresh.length === 0) return;
  void extensionContext().workspaceState.update(rootsKey, [...known, ...fresh]);
}

function workspaceRoots(): string[] {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return folders.map(({ uri }) => rootFor(uri.fsPath, uri.fsPath));
}

/**
 * The projects of this window that have stored anything. One further inside a workspace folder is
 * found when a file of it is shown or a run is saved in it, and remembered from then on.
 */
export function historyRoots(): string[] {
  const hasFolders = vscode.workspace.workspaceFolders !== undefined;
  const ofFiles = vscode.window.visibleTextEditors.flatMap(({ document: { uri } }) => {
    const folder = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
    const isOurs = uri.scheme === 'file' && (folder !== undefined || !hasFolders);
    return isOurs ? rootFor(dirname(uri.fsPath), folder) : [];
  });
  const stillOpen = rememberedRoots().filter((root) =>
    vscode.workspace.getWorkspaceFolder(vscode.Uri.file(root)),
  );
  const roots = [...workspaceRoots(), ...ofFiles, ...stillOpen].filter((root) =>
    existsSync(dataPath(root)),
  );
  const distinct = [...new Map(roots.map((root) => [realpathSync(root), root])).values()];
  remember(distinct);
  for (const root of distinct) stores.cover(root);
  return distinct;
}

/** The project of this window that holds a trace, as its own or as an import. */
export function rootHolding(trace: string): string | undefined {
  const folder = dirname(dirname(trace));
  return historyRoots().find((root) =>
    [root, realpathSync(root)].some((spelling) => dataPath(spelling) === folder),
  );
}

/** Asks only where there is a choice. Nothing if the user backs out. */
export async function chooseRoot(title: string): Promise<string | undefined> {
  const stored = historyRoots();
  const roots = stored.length > 0 ? stored : workspaceRoots();
  if (roots.length === 0) throw new UserError('Open the folder of your project first.');
  return roots.length > 1 ? vscode.window.showQuickPick(roots, { title }) : roots[0];
}
