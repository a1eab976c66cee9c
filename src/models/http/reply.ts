import type { Message, Reply, Usage } from '../../trace/events';
import { estimatePrompt, estimateTokens } from '../model';
import { splitThinking } from '../thinking';
import type { Completion } from './completion';
import { redact } from './redact';

export function toReply(
  completion: Completion,
  messages: readonly Message[],
  secret: string | undefined,
): Reply {
  const { text, thinking } = splitThinking(completion.content);
  const reasoning = completion.reasoning || thinking;
  return {
    text: redact(completion.refusal || text, secret),
    ...(reasoning && { reasoning: redact(reasoning, secret) }),
    finish: completion.refusal ? 'refused' : (completion.finish ?? 'unknown'),
    usage: usageOf(completion, messages),
  };
}

function usageOf({ usage, content, reasoning }: Completion, messages: readonly Message[]): Usage {
  const input = usage?.prompt_tokens;
  const output = usage?.completion_tokens;
  // No prompt has no tokens: a server that says so is not counting.
  if (input && typeof output === 'number') {
    // Gemini counts its thinking in the total alone.
    const outputTokens = Math.max(output, (usage.total_tokens ?? 0) - input);
    return { inputTokens: input, outputTokens };
  }
  return {
    inputTokens: input || estimatePrompt(messages),
    outputTokens: output || estimateTokens(content + reasoning),
    estimated: true,
  };
}

export function addUsage(first: Usage, second: Usage): Usage {
  return {
    inputTokens: first.inputTokens + second.inputTokens,
    outputTokens: first.outputTokens + second.outputTokens,
    ...((first.estimated ?? second.estimated) && { estimated: true }),
  };
}
