import { join } from 'node:path';
import { auditTranscript } from '../../src/transcripts/audit';
import type { Step } from '../../src/transcripts/steps';
import { TurnBuilder } from '../../src/transcripts/turns';
import { makeProject } from '../support/project';

export const prompt = (text = 'Fix the bug'): Step => ({ kind: 'prompt', text });
export const say = (text: string): Step => ({ kind: 'message', text });

export function edit(path = 'src/cart.ts', before = 'a - b', after = 'a + b'): Step[] {
  return [{ kind: 'call' }, { kind: 'edit', path, before, after }];
}

export function run(command: string, output = '', exitCode: number | null = 0): Step[] {
  return [{ kind: 'call' }, { kind: 'command', command, output, exitCode: exitCode ?? undefined }];
}

export const green = 'Test Files  3 passed (3)\n      Tests  12 passed (12)';
export const red =
  ' FAIL  test/tax.test.ts > adds tax\nAssertionError: expected 1 to be 2\n\n' +
  ' Test Files  1 failed | 2 passed (3)\n      Tests  4 failed | 8 passed (12)';

export type Script = (Step | Step[])[];

/** The turns and attempts of a conversation that opens with a prompt. */
export function play(...script: Script) {
  const builder = new TurnBuilder();
  for (const step of [prompt(), ...script.flat()]) builder.add(step, { cwd: '/work/shop' });
  const turns = builder.finish().map(({ turn }) => turn);
  const last = turns.at(-1);
  if (!last) throw new Error('The script made no turn.');
  return { turns, last, attempts: builder.ledger.latestAttempts() };
}

export const jsonLines = (records: unknown[]) =>
  records.map((record) => `${JSON.stringify(record)}\n`).join('');

export function fileWith(content: string | Uint8Array, name = 'transcript.log') {
  return join(makeProject({ [name]: content }), name);
}

export const auditText = (content: string | Uint8Array) => auditTranscript(fileWith(content));

let ids = 0;
export const uuid = () => `00000000-0000-4000-8000-${String(++ids).padStart(12, '0')}`;

/** Records as Claude Code writes them. */
export const claude = {
  record: (type: string, content: unknown, more = {}) => ({
    parentUuid: null,
    sessionId: 'session',
    cwd: '/work/shop',
    uuid: uuid(),
    type,
    message: { role: type, content },
    ...more,
  }),
  user: (text: string, more = {}) => claude.record('user', text, more),
  say: (text: string, more = {}) => claude.record('assistant', [{ type: 'text', text }], more),
  tool(
    name: string,
    input: object,
    content: string,
    { isError = false, ...more } = {} as Record<string, unknown>,
  ) {
    const id = uuid();
    const result = { type: 'tool_result', tool_use_id: id, content, is_error: isError };
    return [
      claude.record('assistant', [{ type: 'tool_use', id, name, input }], {
        isSidechain: more.isSidechain,
      }),
      claude.record('user', [result], more),
    ];
  },
  edit: (file_path = '/work/shop/src/cart.ts', old_string = 'a - b', new_string = 'a + b') =>
    claude.tool('Edit', { file_path, old_string, new_string }, 'The file has been updated.'),
  bash: (command: string, output: string, more = {}) =>
    claude.tool('Bash', { command }, output, more),
  /** One turn: an edit, the tests if there is any output, and a closing message. */
  session: (output: string | null, closing = 'All tests pass.', more = {}) =>
    jsonLines([
      claude.user('Fix the total', more),
      ...claude.edit(),
      ...(output === null ? [] : claude.bash('npm test 2>&1 | tail -20', output)),
      claude.say(closing),
    ]),
};
