import type { VNode } from 'preact';
import { listOf } from '../../../src/support/text';
import type { AnchorResult, Finding } from '../../../src/trace/findings';
import type { Attempt } from '../../../src/trace/run';
import { Disclosure } from '../../components/disclosure';
import { dotted, formatDuration } from '../../components/format';
import { InlineCode } from '../../components/inline-code';
import { Limited } from '../../components/limited';
import { Marked } from '../../components/status';
import { useTimeline } from '../context';
import { verdictLooks, warningLook } from '../looks';
import { FindingView } from './finding';
import { FindingList } from './finding-list';

interface AnchorResultsProps {
  results: readonly AnchorResult[];
  /** The attempt that the findings belong to, if they can be acted on. */
  attempt?: Attempt;
}

const gravity: AnchorResult['status'][] = ['fail', 'unchecked', 'pass', 'left-out'];

/** The gravest first. Beside a failure, the anchors with nothing to report are folded away. */
export function AnchorResults({ results, attempt }: AnchorResultsProps): VNode | null {
  if (results.length === 0) return null;
  const sorted = results.toSorted((a, b) => gravity.indexOf(a.status) - gravity.indexOf(b.status));
  const failed = sorted[0]?.status === 'fail';
  const minor = sorted.filter(
    ({ status, findings, excused = [], fixed = [] }) =>
      (status === 'left-out' || (status === 'pass' && failed)) &&
      findings.length + excused.length + fixed.length === 0,
  );
  const folded = minor.length > 1 && minor.length < sorted.length ? minor : [];
  const draw = (result: AnchorResult, index: number): VNode => (
    <ResultView key={`${result.anchor} ${index}`} result={result} attempt={attempt} />
  );
  return (
    <div class="results stack">
      {sorted.filter((result) => !folded.includes(result)).map(draw)}
      {folded.length > 0 && (
        <Disclosure class="quiet" summary={<span>{describeFolded(folded)}</span>}>
          {folded.map(draw)}
        </Disclosure>
      )}
    </div>
  );
}

function describeFolded(results: readonly AnchorResult[]): string {
  const names = (wanted: AnchorResult['status']): string =>
    listOf(results.filter(({ status }) => status === wanted).map(({ anchor }) => anchor));
  const [passed, leftOut] = [names('pass'), names('left-out')];
  return dotted(passed && `Passed: ${passed}`, leftOut && `Left out: ${leftOut}`);
}

function ResultView({ result, attempt }: { result: AnchorResult; attempt?: Attempt }): VNode {
  const { origin } = useTimeline().run.header;
  const { anchor, status, summary, findings, command, durationMs } = result;
  const isWary = status === 'pass' && findings.length > 0;
  const roomy = origin === 'check';
  const record = dotted(command, durationMs !== undefined && formatDuration(durationMs));
  return (
    <Marked look={isWary ? warningLook : verdictLooks[status]}>
      <p class="prose">
        <strong>{anchor}</strong>{' '}
        <span class="quiet">
          <InlineCode text={summary} />
        </span>
      </p>
      <FindingList findings={findings} attempt={attempt} limit={roomy ? 20 : 3} />
      <SetAside name="Excused" findings={result.excused} open={false} />
      <SetAside name="Fixed" findings={result.fixed} open={roomy} />
      {command && (
        <p class="command" title={record}>
          {record}
        </p>
      )}
    </Marked>
  );
}

interface SetAsideProps {
  name: string;
  findings?: readonly Finding[];
  open: boolean;
}

/** Findings that are named, but not held against the candidate. */
function SetAside({ name, findings = [], open }: SetAsideProps): VNode | null {
  if (findings.length === 0) return null;
  return (
    <Disclosure summary={`${name} (${findings.length.toLocaleString('en')})`} open={open}>
      <Limited items={findings} limit={5} noun="finding">
        {(finding) => <FindingView finding={finding} setAside />}
      </Limited>
    </Disclosure>
  );
}
