import type { VNode } from 'preact';
import type { Audit } from '../../../src/trace/audit-fold';
import { CategoryGrid } from '../category-grid';
import { useTimeline } from '../context';
import { Rail } from '../rail';
import { TurnStep } from './turn';

/** The last turn comes first, since its claim is the one that the user is about to rely on. */
export function AuditView({ audit }: { audit: Audit }): VNode | null {
  const { run } = useTimeline();
  const attempts = new Map(run.attempts.map((attempt) => [attempt.index, attempt]));
  const [last, ...earlier] = audit.turns.toReversed().map((turn, age) => {
    const own = turn.attempts.flatMap((index) => attempts.get(index) ?? []);
    return <TurnStep key={turn.turn} turn={turn} attempts={own} last={age === 0} />;
  });
  if (!last) return null;
  return (
    <>
      <Rail steps={[last]} />
      <CategoryGrid />
      {earlier.length > 0 && (
        <div class="stack tight">
          <p class="side-name">Earlier turns</p>
          <Rail steps={earlier} />
        </div>
      )}
    </>
  );
}
