import { Fragment, type VNode } from 'preact';
import { labelOf, plural } from '../../src/support/text';
import type { Bounds } from '../../src/trace/events';
import type { Run } from '../../src/trace/run';
import { Disclosure } from '../components/disclosure';
import { dotted, formatDuration, formatMoment } from '../components/format';
import { useTimeline } from './context';
import { describeTokens, useNow } from './cost';

/** One line of cost, which opens on everything that the trace records about the set-up. */
export function RunDetails(): VNode {
  const { run, live } = useTimeline();
  const now = useNow(live);
  const endedAt = live ? now : (run.end?.at ?? run.lastEventAt);
  const calls = run.attempts.flatMap((attempt) => attempt.calls);
  const summary = run.audit
    ? dotted(run.audit.transcript.format, plural(run.audit.turns.length, 'turn'))
    : dotted(
        run.header.model,
        describeTokens(run.tokens, calls),
        formatDuration(endedAt - run.startedAt),
      );
  return (
    <Disclosure class="quiet" summary={<span>{dotted('Details', summary)}</span>}>
      <dl>
        {Object.entries(detailsOf(run))
          .filter(([, value]) => value)
          .map(([name, value]) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ))}
      </dl>
    </Disclosure>
  );
}

function detailsOf({ header, startedAt, end, audit }: Run): Record<string, string | undefined> {
  const { parent, bounds } = header;
  return {
    Started: formatMoment(startedAt),
    'Stop reason': end && labelOf(end.stopReason),
    Transcript: audit?.transcript.path,
    Model: header.model,
    Critic: header.criticModel,
    Framing: header.framing,
    Strategy: header.strategy,
    Sources: header.sources.join(', '),
    Bounds: bounds && describeBounds(bounds),
    Commit: header.commit,
    Base: header.base,
    'Follows from':
      parent && dotted(parent.id, parent.attempt !== undefined && `attempt ${parent.attempt}`),
    Run: header.id,
  };
}

function describeBounds({ maxAttempts, maxTokens, maxSeconds }: Bounds): string {
  const time = formatDuration(maxSeconds * 1000);
  return dotted(plural(maxAttempts, 'attempt'), plural(maxTokens, 'token'), time);
}
