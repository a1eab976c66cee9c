import { standingLabels } from '../trace/labels';
import { titleOf } from '../trace/summary';
import type { Shared } from './formats';
import { standalonePage } from './page';

export function htmlOf({ run, events, labels }: Shared): Promise<string> {
  const shown = {
    events,
    labels: standingLabels(labels),
    live: false,
    actionable: false,
    notices: [],
  };
  return standalonePage(`Falsepass: ${titleOf(run)}`, { type: 'show-run', ...shown });
}
