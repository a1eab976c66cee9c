import * as z from 'zod';
import { fieldsOf, firstText, maybeNumber, maybeText } from '../reading/fields';
import { editsOfBlocks } from '../reading/patch';
import type { Recorder } from '../reading/recorder';
import type { Reading } from './reader';

export const uiMessageSchema = z.object({
  ts: maybeNumber,
  type: z.enum(['say', 'ask']),
  say: maybeText,
  ask: maybeText,
  text: maybeText,
});

const editTools = /^(?:appliedDiff|newFileCreated|editedExistingFile|insertContent|searchAndRep)/;

/** A tool that has been proposed. What follows shows whether it ran. */
type Proposal = { command: string; output: string[] } | { path: string; diff: string };

/** Reads `ui_messages.json`, which has no exit codes and splits output into many chunks. */
export class ClineUiReading implements Reading {
  private proposal?: Proposal;
  private hasTask = false;

  constructor(private readonly recorder: Recorder) {}

  add(record: unknown): void {
    const message = uiMessageSchema.safeParse(record).data;
    if (!message) return this.recorder.skip();
    const kind = message.say ?? message.ask;
    const text = message.text ?? '';
    this.recorder.circumstances.time = message.ts ?? undefined;
    if (kind === 'command_output') {
      if (this.proposal && 'output' in this.proposal) this.proposal.output.push(text);
    } else if (kind === 'diff_error' || kind === 'error') {
      if (this.proposal && 'path' in this.proposal) this.settle('Error');
    } else if (kind === 'api_req_started') {
      this.settle(firstText(fieldsOf(text), 'request'));
    } else if (kind === 'command' || kind === 'tool') {
      this.settle();
      this.propose(kind, text);
    } else if (kind === 'task' || kind === 'user_feedback' || (kind === 'text' && !this.hasTask)) {
      // Words in answer to a proposal that has shown no sign of running turn it down.
      if (this.proposal && !('output' in this.proposal && this.proposal.output.length > 0)) {
        this.proposal = undefined;
      }
      this.settle();
      this.hasTask = true;
      this.recorder.prompt(text);
    } else if (kind === 'text' || kind === 'completion_result') {
      this.settle();
      this.recorder.message(text);
    }
  }

  finish(): void {
    this.settle();
  }

  private propose(kind: 'command' | 'tool', text: string): void {
    if (kind === 'command') {
      this.proposal = { command: text.replace(/REQ_APP$/, ''), output: [] };
      return;
    }
    const tool = fieldsOf(text);
    const path = firstText(tool, 'path');
    if (path !== undefined && editTools.test(firstText(tool, 'tool') ?? '')) {
      this.proposal = { path, diff: firstText(tool, 'diff', 'content') ?? '' };
    } else {
      this.recorder.exchange({ kind: 'other' }, { text: '' });
    }
  }

  /** The next request to the model, where it was kept, quotes the tool's answer. */
  private settle(request = ''): void {
    const { proposal, recorder } = this;
    this.proposal = undefined;
    if (!proposal) return;
    const [, quoted = request] = request.split('] Result:', 2);
    const answer = quoted.split('<environment_details>', 1).join('').trim();
    if ('path' in proposal) {
      const edits = editsOfBlocks(proposal.path, proposal.diff);
      recorder.exchange({ kind: 'edit', edits }, { text: answer });
    } else {
      const text = request.includes('] Result:') ? answer : proposal.output.join('\n');
      recorder.exchange({ kind: 'run', command: proposal.command }, { text });
    }
  }
}
