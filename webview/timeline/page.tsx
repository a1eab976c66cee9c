import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { EmptyState } from '../components/empty-state';
import type { Host } from '../host';
import { ReviewScope } from '../review/scope';
import { StreamsContext } from './context';
import { RunView } from './run-view';
import { useRun } from './use-run';

export function TimelinePage({ host }: { host: Host<'timeline'> }): VNode | null {
  const shown = useRun(host);
  const { run, live = false, actionable, notices } = shown ?? {};
  const act = host.inEditor && (actionable || live) ? host.send : undefined;
  // Preact skips an element that it has drawn before, so streamed text leaves the rest alone.
  const view = useMemo(
    () => run && <RunView key={run.header.id} run={run} live={live} notices={notices} act={act} />,
    [run, live, notices, act],
  );
  if (!shown) return null;
  if (view) {
    return (
      <StreamsContext value={shown.streams}>
        <ReviewScope {...shown.review} send={host.send}>
          {view}
        </ReviewScope>
      </StreamsContext>
    );
  }
  return live ? (
    <EmptyState title="Starting…">Finding the anchors that apply.</EmptyState>
  ) : (
    <EmptyState title="No run to show">
      Open a file and choose a Falsepass command from the Command Palette. Each attempt appears
      here, with the model’s verdict beside that of your tests, types and sources.
    </EmptyState>
  );
}
