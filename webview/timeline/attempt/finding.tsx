import type { VNode } from 'preact';
import { labelOf } from '../../../src/support/text';
import { isError, type Finding, type Passage } from '../../../src/trace/findings';
import type { Attempt } from '../../../src/trace/run';
import { LinkButton } from '../../components/link-button';
import { Tag } from '../../components/status';
import { Verbatim } from '../../components/verbatim';
import { useTimeline } from '../context';

interface FindingProps {
  finding: Finding;
  /** The attempt among whose `findings` it is. Without one, it cannot be acted on. */
  attempt?: Attempt;
  /** Excused or fixed, and so no cause for alarm. */
  setAside?: boolean;
}

const historyWords = { introduced: 'Introduced', 'pre-existing': 'Pre-existing' };

export function FindingView({ finding, attempt, setAside }: FindingProps): VNode {
  const { run, live, act } = useTimeline();
  const { category, message, passage, fix, history, accepted, heldBack } = finding;
  const tone = setAside ? 'quiet' : isError(finding) ? 'fail' : 'caution';
  const place = placeOf(finding, run.header.target?.path);
  const evidence = history === 'fixed' ? '' : evidenceBeyondMessage(finding);
  const request =
    act && attempt && !run.audit
      ? (type: 'reveal' | 'repair' | 'accept') => () =>
          act({ type, attempt: attempt.index, finding: attempt.findings.indexOf(finding) })
      : undefined;
  const repairable = run.header.origin === 'check' && finding.file !== undefined;

  return (
    <div class="finding stack tight">
      <p class="row">
        <strong class={tone}>{labelOf(category)}</strong>
        {!isError(finding) && <Tag tone={tone}>Warning</Tag>}
        {history && history !== 'fixed' && <Tag>{historyWords[history]}</Tag>}
        {isError(finding) && attempt?.repeatedFingerprints.includes(finding.fingerprint) && (
          <Tag title="An earlier attempt had this very failure">Seen before</Tag>
        )}
        {heldBack && <Tag title="The model never sees this test or its output">Held back</Tag>}
        {place && request ? (
          <LinkButton label={`Go to ${place}`} onClick={request('reveal')}>
            {place}
          </LinkButton>
        ) : (
          place && <span class="quiet">{place}</span>
        )}
      </p>
      <Verbatim text={message} lines={4} prose />
      {evidence && <Verbatim text={evidence} lines={6} />}
      {passage && <PassageView passage={passage} stress={fix} />}
      {accepted !== undefined && (
        <p class="prose">
          <Tag>Accepted</Tag> {accepted}
        </p>
      )}
      {request && !live && (
        <p class="row">
          {repairable && (
            <LinkButton label={`Repair: ${message}`} onClick={request('repair')}>
              Repair
            </LinkButton>
          )}
          {finding.anchor === 'integrity' && (
            <LinkButton label={`Accept as deliberate: ${message}`} onClick={request('accept')}>
              Accept as deliberate
            </LinkButton>
          )}
        </p>
      )}
    </div>
  );
}

/** A tool's output often opens with the line that the message already quotes. */
function evidenceBeyondMessage({ message, evidence = '' }: Finding): string {
  if (message.includes(evidence)) return '';
  const [first = ''] = evidence.split('\n', 1);
  const isQuoted = first.trim() !== '' && message.endsWith(first.trim());
  return isQuoted ? evidence.slice(first.length).replace(/^\n+/, '') : evidence;
}

function placeOf({ file, line }: Finding, target?: string): string | undefined {
  if (line === undefined) return file;
  return file === undefined || file === target ? `line ${line}` : `${file}:${line}`;
}

/** What a source says, with the words that matter stressed. */
export function PassageView({ passage, stress }: { passage: Passage; stress?: string }): VNode {
  const { text, source } = passage;
  const start = stress ? text.indexOf(stress) : -1;
  return (
    <figure class="passage">
      <figcaption class="quiet">{source}</figcaption>
      <blockquote class="prose">
        {stress && start !== -1 ? (
          <>
            {text.slice(0, start)}
            <mark>{stress}</mark>
            {text.slice(start + stress.length)}
          </>
        ) : (
          text
        )}
      </blockquote>
    </figure>
  );
}
