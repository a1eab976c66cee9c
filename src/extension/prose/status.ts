import * as vscode from 'vscode';
import { listOf, plural } from '../../support/text';
import { combineResults } from '../../trace/findings';
import type { ProseCheck } from '../engine/check-prose';
import { extensionContext } from '../support/context';

type Status = ProseCheck | { problem: string };

const statuses = new WeakMap<vscode.TextDocument, Status | undefined>();
const item = vscode.window.createStatusBarItem('sources', vscode.StatusBarAlignment.Left);
item.name = 'Falsepass sources';
item.command = 'falsepass.chooseSources';
extensionContext().subscriptions.push(item, vscode.window.onDidChangeActiveTextEditor(refresh));

/** Says in the status bar what was checked, since no findings may also mean no checking. */
export function showStatus(document: vscode.TextDocument, status: Status | undefined): void {
  statuses.set(document, status);
  refresh();
}

function refresh(): void {
  const document = vscode.window.activeTextEditor?.document;
  const status = document && statuses.get(document);
  if (!status) return item.hide();
  item.text = labelOf(status);
  item.tooltip = 'problem' in status ? status.problem : detailsOf(status);
  item.show();
}

function labelOf(status: Status): string {
  if ('problem' in status || combineResults(status.results) === 'unchecked') {
    return '$(question) Facts unchecked';
  }
  const supported = `${plural(status.facts.length, 'fact')} supported`;
  if (status.findings.length === 0) return `$(check) ${supported}`;
  return `$(warning) ${supported}, ${plural(status.findings.length, 'finding')}`;
}

function detailsOf({ sources, results }: ProseCheck): string {
  const summaries = new Set(results.map(({ summary }) => summary));
  return [`Falsepass holds this text against ${listOf(sources)}.`, ...summaries].join('\n');
}
