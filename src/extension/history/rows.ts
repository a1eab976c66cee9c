import { basename } from 'node:path';
import * as vscode from 'vscode';
import { categoriesOf } from '../../history/filter';
import type { History, StoredRun } from '../../history/history';
import { labelOf, oneLine, plural } from '../../support/text';
import { iconOf, type Row } from './side-bar';

const toneIcons: Record<StoredRun['tone'], vscode.ThemeIcon> = {
  pass: iconOf('pass', 'testing.iconPassed'),
  fail: iconOf('error', 'testing.iconFailed'),
  caution: iconOf('warning', 'list.warningForeground'),
  running: iconOf('circle-large-outline'),
};

export function joined(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

/** The time for today, and otherwise the day too. */
export function whenOf(at: number): string {
  const date = new Date(at);
  const isToday = date.toDateString() === new Date().toDateString();
  const day = isToday ? {} : ({ month: 'short', day: 'numeric' } as const);
  return date.toLocaleString(vscode.env.language, { ...day, hour: 'numeric', minute: '2-digit' });
}

export function opening(trace: string): vscode.Command {
  return { command: 'falsepass.openTrace', title: 'Open', arguments: [vscode.Uri.file(trace)] };
}

export function describeRun(run: StoredRun): string {
  const { origin, falsePasses, pinned, imported, labels, savedAt, model } = run;
  const [one, many] =
    origin === 'audit' ? ['contradicted claim', undefined] : ['false pass', 'false passes'];
  return joined(
    falsePasses > 0 && plural(falsePasses, one, many),
    origin !== 'cycle' && origin,
    imported && 'imported',
    pinned && 'pinned',
    labels.length > 0 && 'labelled',
    whenOf(savedAt),
    model,
  );
}

export function runRow(run: StoredRun): Row {
  const { trace, title, origin, tone, headline, pinned, criticModel, framing } = run;
  const isCycle = origin !== 'audit' && origin !== 'check';
  const description = describeRun(run);
  const critic = criticModel && `Critic: ${joined(criticModel, framing)}`;
  const categories = categoriesOf(run).map(labelOf).join(', ');
  return {
    id: trace,
    subject: vscode.Uri.file(trace),
    label: oneLine(isCycle ? basename(title) : title, 80),
    description,
    tooltip: [title, headline, description, critic, categories].filter(Boolean).join('\n'),
    accessibilityInformation: { label: `${title}. ${headline} ${description}` },
    iconPath: toneIcons[tone],
    contextValue: ['run', isCycle && 'cycle', pinned ? 'pinned' : 'loose']
      .filter(Boolean)
      .join(' '),
    command: opening(trace),
  };
}

export function groupRow(label: string, icon: string, rows: readonly Row[]): Row[] {
  if (rows.length === 0) return [];
  const collapsibleState = vscode.TreeItemCollapsibleState.Collapsed;
  const description = rows.length.toLocaleString('en');
  const iconPath = iconOf(icon);
  return [{ id: label, label, description, iconPath, collapsibleState, children: () => [...rows] }];
}

export function unreadableRow({ trace, problem }: History['unreadable'][number]): Row {
  return { label: basename(trace), tooltip: problem, command: opening(trace) };
}
