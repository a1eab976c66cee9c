import type { VNode } from 'preact';
import type { AnchorResult, Finding } from '../../src/trace/findings';
import { Status } from '../components/status';
import { ReviewControls } from '../review/controls';
import { AnchorResults } from './attempt/anchor-results';
import { Facts } from './attempt/facts';
import { useTimeline } from './context';
import { runningLook } from './looks';

/** A check asks no model and makes no attempts, so it is its anchors' results alone. */
export function CheckView(): VNode | null {
  const { run, live } = useTimeline();
  const attempt = run.attempts.at(-1);
  if (!attempt || attempt.results.length === 0) return null;
  const tally = tallyOf(attempt.results);
  return (
    <div class="stack">
      <div class="card">
        {!live && tally.some(([, count]) => count > 0) && (
          <p class="tally row">
            {tally.map(([history, count]) => (
              <span key={history}>
                <strong>{count.toLocaleString('en')}</strong> {history}
              </span>
            ))}
          </p>
        )}
        <div class="side stack">
          <AnchorResults results={attempt.results} attempt={attempt} />
          {live && <Status look={runningLook('Other anchors are still running')} />}
        </div>
      </div>
      <Facts results={attempt.results} />
      <ReviewControls place={{ attempt: attempt.index }} />
    </div>
  );
}

function tallyOf(results: readonly AnchorResult[]): [Finding['history'], number][] {
  const open = results.flatMap(({ findings, excused = [] }) => [...findings, ...excused]);
  return [
    ['introduced', open.filter(({ history }) => history === 'introduced').length],
    ['pre-existing', open.filter(({ history }) => history === 'pre-existing').length],
    ['fixed', results.flatMap(({ fixed = [] }) => fixed).length],
  ];
}
