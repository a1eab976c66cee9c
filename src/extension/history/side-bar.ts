import * as vscode from 'vscode';
import { messageOf } from '../../support/errors';

export interface Row extends vscode.TreeItem {
  /** What the row's menu commands are given. */
  subject?: object;
  children?: () => Row[];
}

export interface Listing {
  rows: Row[];
  /** Shown above the rows. */
  message?: string;
  /** Shown beside the view's name. */
  description?: string;
}

let changes: vscode.EventEmitter<void> | undefined;

export function setViewChanges(emitter: vscode.EventEmitter<void>): void {
  changes = emitter;
}

/** Has the views list their rows again. The editor puts that off for one that is out of sight. */
export function refreshViews(): void {
  changes?.fire();
}

/** Nothing is loaded or read until the view is first seen, so it costs start-up nothing. */
export function registerView(
  id: string,
  onDidChangeTreeData: vscode.Event<void>,
  list: () => Promise<Listing>,
  { canSelectMany = false } = {},
): vscode.Disposable {
  const rowsBySubject = new WeakMap<object, Row>();
  const subjectOf = (row: Row): object => {
    const subject = row.subject ?? row;
    rowsBySubject.set(subject, row);
    return subject;
  };
  const listRoot = async (): Promise<Row[]> => {
    const { rows, message, description } = await list().catch((error: unknown): Listing => ({
      rows: [],
      message: messageOf(error),
    }));
    view.message = message;
    view.description = description;
    void vscode.commands.executeCommand('setContext', `${id}.empty`, rows.length === 0);
    return rows;
  };
  const view = vscode.window.createTreeView<object>(id, {
    canSelectMany,
    treeDataProvider: {
      onDidChangeTreeData,
      getTreeItem: (subject) => rowsBySubject.get(subject) ?? {},
      async getChildren(parent) {
        const rows = parent ? rowsBySubject.get(parent)?.children?.() : await listRoot();
        return rows?.map(subjectOf);
      },
    },
  });
  return view;
}

export function iconOf(name: string, colour?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, colour === undefined ? colour : new vscode.ThemeColor(colour));
}
