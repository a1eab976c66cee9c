import * as vscode from 'vscode';
import { facets, type Filter } from '../../history/filter';
import { plural } from '../../support/text';
import { logError } from '../support/report';
import { askHistory } from './ask';
import { experimentRows } from './experiments';
import { historyRoots } from './roots';
import { groupRow, joined, runRow, unreadableRow } from './rows';
import { iconOf, refreshViews, type Listing, type Row } from './side-bar';

const pageSize = 100;

let filter: Filter = {};
let limit = pageSize;

export function currentFilter(): Filter {
  return filter;
}

export async function setFilter(wanted: Filter): Promise<void> {
  filter = wanted;
  limit = pageSize;
  refreshViews();
  const isFiltered = describeFilter() !== '';
  await vscode.commands.executeCommand('setContext', 'falsepass.history.filtered', isFiltered);
  await vscode.commands.executeCommand('falsepass.history.focus');
}

export function showMore(): void {
  limit *= 2;
  refreshViews();
}

function describeFilter(): string {
  const { text, falsePass } = filter;
  const chosen = facets.map((facet) => filter[facet]);
  return joined(text && `“${text}”`, falsePass && 'false passes', ...chosen);
}

export async function listHistory(): Promise<Listing> {
  const roots = historyRoots();
  const [{ runs, found, all, unreadable, pending }, experiments] = await Promise.all([
    askHistory('list', { roots, filter, limit }),
    askHistory('experiments', { roots }),
  ]);
  if (pending > 0) setTimeout(refreshViews);
  else void prune(roots, all);

  const rows = [
    ...groupRow('Experiments', 'beaker', experimentRows(experiments, filter)),
    ...groupRow('Unreadable files', 'warning', unreadable.map(unreadableRow)),
    ...runs.map(runRow),
    ...(found > runs.length ? [moreRow(found - runs.length)] : []),
  ];
  const filtered = describeFilter();
  const notes = [
    filtered && `${rows.length > 0 ? 'Showing' : 'Nothing matches'} ${filtered}.`,
    pending > 0 && `Indexing ${plural(pending, 'older run')}…`,
  ];
  const total = plural(all, 'run');
  return {
    rows,
    message: notes.filter(Boolean).join(' ') || undefined,
    description: filtered ? `${found.toLocaleString('en')} of ${total}` : total,
  };
}

function moreRow(left: number): Row {
  return {
    label: 'Show more',
    description: `${left.toLocaleString('en')} left`,
    iconPath: iconOf('ellipsis'),
    command: { command: 'falsepass.showMoreHistory', title: 'Show More' },
  };
}

let prunedAtCount: number | undefined;

/** Only a trusted workspace may say what is to be deleted. */
async function prune(roots: readonly string[], count: number): Promise<void> {
  if (!vscode.workspace.isTrusted || count === prunedAtCount) return;
  prunedAtCount = count;
  for (const root of roots) {
    if (await askHistory('prune', { root }).catch(logError)) refreshViews();
  }
}
