import * as vscode from 'vscode';
import { facets, type Facet } from '../../history/filter';
import { labelOf } from '../../support/text';
import { askHistory } from './ask';
import { historyRoots } from './roots';
import { currentFilter, setFilter } from './view';

export async function searchHistory(): Promise<void> {
  const text = await vscode.window.showInputBox({
    title: 'Search the history',
    prompt: 'Words from a file’s name, a task, a finding, a critic’s reasons, a claim or a note.',
    value: currentFilter().text,
  });
  if (text !== undefined) await setFilter({ ...currentFilter(), text: text.trim() });
}

export async function filterHistory(): Promise<void> {
  const filter = currentFilter();
  const rows: (vscode.QuickPickItem & { facet?: Facet })[] = [
    { label: 'False pass', description: filter.falsePass ? 'only these' : undefined },
    ...facets.map((facet) => ({ label: nameOf(facet), description: filter[facet], facet })),
  ];
  const row = await vscode.window.showQuickPick(rows, { title: 'Filter the history by' });
  if (!row) return;
  if (!row.facet) return setFilter({ ...filter, falsePass: !filter.falsePass });
  const chosen = await vscode.window.showQuickPick(valueRows(row.facet), { title: row.label });
  if (chosen) await setFilter({ ...filter, [row.facet]: chosen.value });
}

function nameOf(facet: Facet): string {
  return facet === 'origin' ? 'Kind' : labelOf(facet);
}

async function valueRows(facet: Facet): Promise<(vscode.QuickPickItem & { value?: string })[]> {
  const values = await askHistory('facet', { roots: historyRoots(), facet });
  const rows = values.map(([value, runs]) => ({
    label: value,
    description: runs.toLocaleString('en'),
    value,
  }));
  return [{ label: 'Any' }, ...rows];
}
