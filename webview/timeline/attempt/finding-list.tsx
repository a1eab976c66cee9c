import type { VNode } from 'preact';
import { isError, type Finding } from '../../../src/trace/findings';
import type { Attempt } from '../../../src/trace/run';
import { Disclosure } from '../../components/disclosure';
import { Limited } from '../../components/limited';
import { FindingView } from './finding';

interface FindingListProps {
  findings: readonly Finding[];
  attempt?: Attempt;
  /** How many places to show at first. */
  limit: number;
}

/** Errors first. One assertion can fail for a hundred inputs, so those fold under the first. */
export function FindingList({ findings, attempt, limit }: FindingListProps): VNode {
  const errorsFirst = findings.toSorted((a, b) => Number(isError(b)) - Number(isError(a)));
  const draw = (finding: Finding): VNode => <FindingView finding={finding} attempt={attempt} />;
  return (
    <Limited items={byAssertion(errorsFirst)} limit={limit} noun="finding" class="findings stack">
      {([first, ...others]) => (
        <div class="stack tight">
          {draw(first)}
          {others.length > 0 && (
            <Disclosure summary={`${others.length.toLocaleString('en')} more at this line`}>
              <Limited items={others} limit={5} noun="finding" class="findings stack">
                {draw}
              </Limited>
            </Disclosure>
          )}
        </div>
      )}
    </Limited>
  );
}

type Group = [first: Finding, ...others: Finding[]];

function byAssertion(findings: readonly Finding[]): Group[] {
  const groups = new Map<string | Finding, Group>();
  for (const finding of findings) {
    const { anchor, file, line, category, severity, history } = finding;
    const isAssertion = anchor === 'tests' && line !== undefined;
    const key = isAssertion ? [file, line, category, severity, history].join('\0') : finding;
    const group = groups.get(key);
    if (group) group.push(finding);
    else groups.set(key, [finding]);
  }
  return [...groups.values()];
}
