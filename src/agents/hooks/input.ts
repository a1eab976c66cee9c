import * as z from 'zod';
import { UserError } from '../../support/errors';
import { parseJson } from '../../support/json-lines';
import {
  lenient,
  maybeFlag,
  maybeList,
  maybeNumber,
  maybeText,
} from '../../transcripts/reading/fields';
import type { AgentId } from './agents';

const inputSchema = z.object({
  hook_event_name: maybeText,
  hookEventName: maybeText,
  session_id: maybeText,
  sessionId: maybeText,
  conversation_id: maybeText,
  turn_id: maybeText,
  generation_id: maybeText,
  timestamp: maybeText,
  transcript_path: maybeText,
  cwd: maybeText,
  workspace_roots: lenient(z.array(z.string())),
  last_assistant_message: maybeText,
  prompt_response: maybeText,
  text: maybeText,
  stop_hook_active: maybeFlag,
  loop_count: maybeNumber,
  status: maybeText,
  background_tasks: maybeList,
});

/** What the five agents send, in one shape. */
export interface HookInput {
  agent: AgentId;
  /** `response` is Cursor handing over the closing text ahead of the end of the turn. */
  event: 'end-of-turn' | 'response' | 'other';
  session: string;
  turn?: string;
  transcript?: string;
  cwd?: string;
  closing?: string;
  /** The turn is going on only because a hook blocked it. */
  wasBlocked: boolean;
  /** The turn was cut short, or a check may still be running. */
  isUnsettled: boolean;
}

export function parseHookInput(text: string): HookInput {
  const input = inputSchema.safeParse(parseJson(text.trim())).data;
  if (!input) throw new UserError('The hook expects one JSON object on standard input.');
  const event = input.hook_event_name ?? input.hookEventName ?? 'Stop';
  const isEnd = /^(?:stop|AfterAgent)$/i.test(event);
  return {
    agent: agentOf(input, event),
    event: isEnd ? 'end-of-turn' : event === 'afterAgentResponse' ? 'response' : 'other',
    session: input.session_id ?? input.sessionId ?? input.conversation_id ?? '',
    turn: input.turn_id ?? input.generation_id ?? undefined,
    transcript: input.transcript_path || undefined,
    cwd: input.cwd ?? input.workspace_roots?.[0],
    closing: input.last_assistant_message || input.prompt_response || input.text || undefined,
    wasBlocked: input.stop_hook_active === true || (input.loop_count ?? 0) > 0,
    isUnsettled:
      /^(?:aborted|error)$/.test(input.status ?? '') || Boolean(input.background_tasks?.length),
  };
}

/** Told from the input, because VS Code and Cursor also run the hooks set up for Claude Code. */
function agentOf(input: z.infer<typeof inputSchema>, event: string): AgentId {
  if (event === 'AfterAgent') return 'gemini-cli';
  if (event === 'stop' || input.conversation_id || typeof input.loop_count === 'number')
    return 'cursor';
  if (input.turn_id) return 'codex';
  const isEditor =
    input.hookEventName ?? (input.last_assistant_message ? undefined : input.timestamp);
  return isEditor ? 'vscode' : 'claude-code';
}
