import type { Reply } from '../trace/events';
import type { Run } from '../trace/run';
import { type Model, ModelError, type ModelRequest } from './model';

const idPrefix = 'recording of ';

/** A recording reads no prompt, so none is too long for it. */
const contextTokens = 1_000_000;

/**
 * Gives back the replies of a run, each role's in their order, whatever it is asked.
 * For the critic's part, name the critic's model as `recorded`.
 */
export function recordedModel(run: Run, recorded = run.header.model ?? 'an unnamed model'): Model {
  const remaining = run.attempts.flatMap((attempt) => attempt.calls);

  function nextReply(role: ModelRequest['role']): Reply {
    const index = remaining.findIndex((call) => call.role === role);
    const [call] = index === -1 ? [] : remaining.splice(index, 1);
    if (call?.reply) return call.reply;
    if (call?.error !== undefined) {
      throw new ModelError('server-error', `This call failed when it was recorded: ${call.error}`);
    }
    throw new ModelError(
      'recording-ended',
      `The recording has no more ${role} replies. Run with a live model to go further.`,
    );
  }

  return {
    id: recorded.startsWith(idPrefix) ? recorded : idPrefix + recorded,
    contextTokens,
    complete: ({ role }, { signal, onText }) =>
      new Promise((resolve) => {
        signal.throwIfAborted();
        const reply = nextReply(role);
        onText?.(reply.text);
        resolve(reply);
      }),
  };
}
