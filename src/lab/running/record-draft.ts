import type { Critic } from '../../critics/review';
import { critique } from '../../cycle/critique';
import { Journal } from '../../cycle/journal';
import { outcomeOfVerdict } from '../../cycle/stop-rules';
import type { Message, TraceEvent } from '../../trace/events';
import { combineResults, type AnchorResult, type Finding } from '../../trace/findings';
import type { Attempt } from '../../trace/run';
import type { Footing } from './plans';
import type { Workplace } from './workplace';

interface Happenings {
  critic?: Critic;
  author?: string;
  conversation?: readonly Message[];
  /** The events of the calls that wrote the draft. */
  writing?: readonly TraceEvent[];
  replyFault?: Finding;
  results?: readonly AnchorResult[];
}

/** Saves a draft as a run of one attempt. The critic is handed none of the anchors' results. */
export async function recordDraft(
  place: Workplace,
  footing: Footing,
  { critic, author, conversation, writing = [], replyFault, results = [] }: Happenings,
): Promise<Attempt> {
  const { header, text } = footing;
  const { signal } = place.lab;
  const attempt = 0;
  const events: TraceEvent[] = [];
  const journal = new Journal({ onEvent: (event) => events.push(event) });
  const reviewer = { criticModel: critic?.model.id, framing: critic?.framing.name };
  journal.record({ type: 'run-started', ...header, ...reviewer, model: author });
  journal.record({ type: 'attempt-started', attempt });
  for (const event of writing) journal.record('attempt' in event ? { ...event, attempt } : event);
  if (replyFault) journal.record({ type: 'reply-faulted', attempt, finding: replyFault });
  else journal.record({ type: 'candidate', attempt, text });

  if (critic) {
    const plan = { ...footing, critic, model: { id: author ?? critic.model.id } };
    const ask = journal.askFor(attempt, signal);
    await critique({ plan, journal, attempt, ask, signal }, text, conversation);
  }
  for (const result of results) journal.record({ type: 'anchor-result', attempt, result });
  journal.record({ type: 'attempt-finished', attempt });
  const outcome = outcomeOfVerdict[replyFault ? 'fail' : combineResults(results)];
  journal.record({ type: 'run-finished', outcome, stopReason: 'checked', best: attempt });
  place.save(footing.trace, events);
  return journal.run.attempts[0] as Attempt;
}
