import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import type { Run } from '../../src/trace/run';
import { AttemptList } from './attempt/attempt-list';
import { AuditView } from './audit/audit-view';
import { CategoryGrid } from './category-grid';
import { CheckView } from './check-view';
import { TimelineContext, type Timeline } from './context';
import { RunHeader } from './run-header';

interface RunViewProps extends Omit<Timeline, 'idOf'> {
  notices?: readonly string[];
}

/** The whole timeline of one run. It fits the width that it is given. */
export function RunView({ notices = [], ...timeline }: RunViewProps): VNode {
  const prefix = useId();
  const idOf: Timeline['idOf'] = (kind, index) => `${prefix}-${kind}-${index}`;
  return (
    <TimelineContext value={{ ...timeline, idOf }}>
      <div class="run">
        <RunHeader notices={notices} />
        <RunBody run={timeline.run} />
      </div>
    </TimelineContext>
  );
}

function RunBody({ run }: { run: Run }): VNode {
  if (run.audit) return <AuditView audit={run.audit} />;
  if (run.header.origin === 'check') return <CheckView />;
  return (
    <>
      <CategoryGrid />
      <AttemptList />
    </>
  );
}
