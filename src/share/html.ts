import type { Shared } from './formats';
import { standalonePage } from './page';
import { titleOf } from './standing';

export function htmlOf({ run, events }: Shared): Promise<string> {
  const shown = { events, live: false, actionable: false, notices: [] };
  return standalonePage(`Falsepass: ${titleOf(run)}`, { type: 'show-run', ...shown });
}
