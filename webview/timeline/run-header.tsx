import type { VNode } from 'preact';
import type { RunHeader as Header } from '../../src/trace/events';
import { headlineOf, type Headline } from '../../src/trace/headline';
import type { Run } from '../../src/trace/run';
import { formatRevision } from '../components/format';
import { Icon, type IconName } from '../components/icon';
import { Marked, Tag } from '../components/status';
import { Verbatim } from '../components/verbatim';
import { ReviewControls } from '../review/controls';
import { useTimeline } from './context';
import { warningLook } from './looks';
import { RunActions } from './run-actions';
import { RunDetails } from './run-details';

const toneIcons: Record<Headline['tone'], IconName> = {
  running: 'running',
  pass: 'pass',
  caution: 'warning',
  fail: 'fail',
};

export function RunHeader({ notices }: { notices: readonly string[] }): VNode {
  const { run, live } = useTimeline();
  const { header } = run;
  const { tone, sentence, notes, offers } = headlineNow(run, live);
  return (
    <header class="run-header stack">
      <p class="subject row">
        <span class="mono">{header.target?.path ?? header.title}</span>
        {header.base && (
          <span>
            against <span class="mono">{formatRevision(header.base)}</span>
          </span>
        )}
      </p>
      <div class="headline" role="status">
        <span class={`marker ${tone}`}>
          <Icon name={toneIcons[tone]} />
        </span>
        <h1>{sentence}</h1>
      </div>
      <div class="under-headline stack">
        {notes.length > 0 && (
          <div class="stack tight">
            {notes.map((note) => (
              <Verbatim key={note} text={note} lines={4} prose />
            ))}
          </div>
        )}
        {header.task && <Verbatim text={`Task: ${header.task}`} lines={3} prose />}
        {caveatsOf(header).map(([name, meaning]) => (
          <p key={name} class="quiet">
            <Tag tone="caution">{name}</Tag> {meaning}
          </p>
        ))}
        {notices.map((notice) => (
          <Marked key={notice} look={warningLook}>
            {notice}
          </Marked>
        ))}
        <RunActions offers={offers} />
        <RunDetails />
        <ReviewControls place={{}} />
      </div>
    </header>
  );
}

/** A trace with no end cannot say whether its run is still going; only the host knows. */
function headlineNow(run: Run, live: boolean): Headline {
  const headline = headlineOf(run);
  if (headline.tone !== 'running') return headline;
  if (!live) {
    return { ...headline, tone: 'caution', sentence: 'This run was interrupted before it ended.' };
  }
  return run.header.origin === 'check' ? { ...headline, sentence: 'Checking…' } : headline;
}

/** What sets this run apart from an ordinary one, and so changes how to read it. */
function caveatsOf({ origin, mode, planted, baseTests }: Header): [string, string][] {
  const caveats: [boolean | undefined, string, string][] = [
    [origin === 'replay', 'Replay', 'The replies come from a recording. The anchors ran afresh.'],
    [mode === 'unaided', 'Unaided', 'The critic decides when to stop. The anchors only watch.'],
    [origin === 'experiment', 'Experiment', 'This run is one case of a comparison.'],
    [planted, 'Planted fault', 'The fault in the starting text was put there on purpose.'],
    [baseTests, 'Base tests', 'The base revision’s tests stand in for the working tree’s.'],
  ];
  return caveats.filter(([applies]) => applies).map(([, name, meaning]) => [name, meaning]);
}
