import type { Filter } from '../../history/filter';
import type { StoredExperiment } from '../../lab/store/list';
import { oneLine } from '../../support/text';
import { joined, whenOf } from './rows';
import { iconOf, type Row } from './side-bar';

/** An experiment has no one file, outcome or category, so a filter on those leaves it out. */
export function experimentRows(experiments: readonly StoredExperiment[], filter: Filter): Row[] {
  const { origin = 'experiment', file, outcome, category, falsePass, model, text } = filter;
  if (origin !== 'experiment' || file || outcome || category || falsePass) return [];
  const terms = text?.toLowerCase().match(/\S+/g) ?? [];
  return experiments
    .filter(({ models }) => model === undefined || models.includes(model))
    .filter(({ id, title, models }) => {
      const words = [id, title, ...models].join(' ').toLowerCase();
      return terms.every((term) => words.includes(term));
    })
    .map(rowOf);
}

function rowOf({ title, startedAt, models, folder, complete }: StoredExperiment): Row {
  const description = joined(!complete && 'unfinished', whenOf(startedAt), models.join(', '));
  return {
    id: folder,
    label: oneLine(title, 80),
    description,
    tooltip: `${title}\n${description}`,
    iconPath: iconOf('beaker'),
    command: { command: 'falsepass.openExperiment', title: 'Open', arguments: [folder] },
  };
}
