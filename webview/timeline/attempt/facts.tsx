import type { VNode } from 'preact';
import { labelOf } from '../../../src/support/text';
import type { AnchorResult, FactChange } from '../../../src/trace/findings';
import { Disclosure } from '../../components/disclosure';
import { Limited } from '../../components/limited';
import { Tag } from '../../components/status';

const changes: FactChange['change'][] = ['corrected', 'dropped', 'added', 'kept'];

/** What became of each checkable fact, so that a pass won by deleting them shows as one. */
export function Facts({ results }: { results: readonly AnchorResult[] }): VNode | null {
  const facts = results.flatMap((result) => result.facts ?? []);
  if (facts.length === 0) return null;
  const groups = changes
    .map((change) => ({ change, members: facts.filter((fact) => fact.change === change) }))
    .filter(({ members }) => members.length > 0);
  const counts = groups.map(({ change, members }) => `${members.length} ${change}`).join(', ');
  const summary = (
    <span>
      Facts <span class="quiet">{counts}</span>
    </span>
  );
  return (
    <Disclosure summary={summary} open={facts.some(({ change }) => change !== 'kept')}>
      <dl>
        {groups.map(({ change, members }) => (
          <div key={change}>
            <dt>{labelOf(change)}</dt>
            <dd>
              <Limited items={members} limit={12} noun="fact" class="facts">
                {(fact) => <FactView fact={fact} />}
              </Limited>
            </dd>
          </div>
        ))}
      </dl>
    </Disclosure>
  );
}

function FactView({ fact: { text, was, change, supported } }: { fact: FactChange }): VNode {
  const lost = change === 'dropped';
  return (
    <>
      {was && `${was} → `}
      {text} {lost && supported && <Tag tone="caution">Was supported</Tag>}
      {!lost && !supported && <Tag tone="caution">Unsupported</Tag>}
    </>
  );
}
