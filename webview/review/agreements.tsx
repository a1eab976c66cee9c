import type { VNode } from 'preact';
import type { Agreement } from '../../src/history/review/agreement';
import { describeKappa } from '../../src/history/wording';
import { Figures } from '../overview/figures';

export function Agreements({ agreements }: { agreements: readonly Agreement[] }): VNode {
  const rows = agreements.map((row) => [
    <>
      {row.reviewer} and {row.kind === 'reviewer' ? row.with : `the ${row.with}`}
      <p class="quiet">{row.blind === row.n ? 'all blind' : `${row.blind} blind`}</p>
    </>,
    `${row.agreed} of ${row.n}`,
    describeKappa(row.kappa, row.interval),
  ]);
  return (
    <Figures
      title="Agreement"
      about="Cohen’s kappa is 1 for full agreement and 0 for what chance would give. It needs both passes and fails."
      empty="No reviewer has ruled on a candidate yet."
      columns={['Between', 'Agreed', 'Kappa (95% interval)']}
      rows={rows}
    />
  );
}
