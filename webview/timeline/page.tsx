import type { VNode } from 'preact';
import { headlineOf } from '../../src/trace/headline';
import type { Host } from '../host';
import { useRun } from './use-run';

export function TimelinePage({ host }: { host: Host<'timeline'> }): VNode {
  const run = useRun(host)?.run;
  if (!run) return <h1>No run yet</h1>;
  return (
    <>
      <h1>{headlineOf(run).sentence}</h1>
      {run.attempts.map(({ index, selfVerdict, anchorVerdict, falsePass }) => (
        <article key={index} data-attempt={index}>
          <h2>Attempt {index}</h2>
          Critic: {selfVerdict}. Anchors: {anchorVerdict}. {falsePass && 'False pass'}
        </article>
      ))}
    </>
  );
}
