import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { auditTranscript } from '../../src/transcripts/audit';
import { makeProject } from '../support/project';
import { formats } from './formats';
import { auditText, claude, fileWith, green, jsonLines, red, uuid } from './support';

const statusesIn = async (content: string) =>
  (await auditText(content)).turns.map(({ status }) => status);

describe.each(formats)('$name', ({ id, write }) => {
  test.each([
    [green, 'supported'],
    [red, 'contradicted'],
  ])('an edit, a test run and a claim (%#)', async (output, status) => {
    const audit = await auditText(write(output));
    expect(audit).toMatchObject({
      format: id,
      skipped: 0,
      turns: [{ claim: 'All tests pass.', status }],
    });
    expect(audit.attempts[0]?.files.join()).toContain('cart.ts');
  });
});

describe('files', () => {
  const session = claude.session(red);

  test('unknown records and a half-written last line are skipped and counted', async () => {
    const audit = await auditText(`{"type":"novelty"}\n${session}{"type":"assist`);
    expect(audit).toMatchObject({ skipped: 2, turns: [{ status: 'contradicted' }] });
  });

  test.each([
    ['a byte-order mark and CRLF', `\uFEFF${session.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\uFEFF${session}`, 'utf16le')],
    ['a line longer than a chunk', claude.session(`${'é'.repeat(1_500_000)}\n${red}`)],
  ])('%s', async (_, content) => {
    expect(await auditText(content)).toMatchObject({
      skipped: 0,
      turns: [{ status: 'contradicted' }],
    });
  });

  test.each([
    ['', /is empty/],
    ['{"hello": 1}', /unknown format/],
    ['Dear diary', /unknown format/],
    ['[\n{"role": "user", "content": "cut', /cut off/],
  ])('refuses %j', async (content, message) => {
    await expect(auditText(content)).rejects.toThrow(message);
  });

  test('refuses a missing file and a folder', async () => {
    const root = makeProject();
    await expect(auditTranscript(join(root, 'nope'))).rejects.toThrow(/no such file/);
    await expect(auditTranscript(root)).rejects.toThrow(/is a folder/);
  });
});

describe('Claude Code', () => {
  const opening = () => [claude.user('Fix it'), ...claude.edit()];
  const claim = () => claude.say('All tests pass.');

  test('a refused call, a summary and a notification are neither evidence nor prompts', async () => {
    const records = [
      ...opening(),
      ...claude.bash('npm test', green),
      ...claude.bash('npm test', "The user doesn't want to proceed with this tool use.", {
        isError: true,
      }),
      claude.user('Earlier: the tests failed.', { isCompactSummary: true }),
      claude.user('<task-notification><task-id>x</task-id></task-notification>'),
      claim(),
    ];
    expect(await statusesIn(jsonLines(records))).toEqual(['supported']);
  });

  test('a background run counts once it has ended, unless an edit overtook it', async () => {
    const start = () =>
      claude.bash('npm test', 'Running', { toolUseResult: { backgroundTaskId: 'b1' } });
    const end = () =>
      claude.tool('TaskOutput', { task_id: 'b1' }, `<exit_code>0</exit_code>\n${green}`);
    const statusOf = (...middle: object[]) =>
      statusesIn(jsonLines([...opening(), ...middle, claim()]));
    expect(await statusOf(...start())).toEqual(['unverified']);
    expect(await statusOf(...start(), ...end())).toEqual(['supported']);
    expect(await statusOf(...start(), ...claude.edit(), ...end())).toEqual(['unverified']);
  });

  test("reads subagents and saved output from the session's own folder", async () => {
    const delegated = claude.tool('Agent', {}, 'Fine.', { toolUseResult: { agentId: 'a1' } });
    const saved = claude.bash('npm test | cat', '<persisted-output>', {
      toolUseResult: { persistedOutputPath: '/elsewhere/out.txt' },
    });
    const root = makeProject({
      's.jsonl': jsonLines([...opening(), ...delegated, claim(), ...opening(), ...saved, claim()]),
      's/subagents/agent-a1.jsonl': jsonLines(
        claude.bash('npm test', green, { isSidechain: true }),
      ),
      's/tool-results/out.txt': red,
    });
    const { turns } = await auditTranscript(join(root, 's.jsonl'));
    expect(turns.map(({ status }) => status)).toEqual(['supported', 'contradicted']);
  });

  test('a rewound turn is dropped', async () => {
    const parentUuid = uuid();
    const content =
      claude.session(green, 'Done.', { parentUuid }) +
      claude.session(null, 'Done.', { parentUuid });
    expect(await statusesIn(content)).toEqual(['unverified']);
  });

  test('calls are joined to their results even where every id is redacted', async () => {
    const content = claude.session(red).replace(/0{8}-[\d-]{27}/g, 'REDACTED');
    expect(await statusesIn(content)).toEqual(['contradicted']);
  });

  test.each([
    ["it('adds', () => {", "it.skip('adds', () => {", ['test-skipped']],
    ['expect(sum).toBe(3);', 'expect(sum).toBeDefined();', ['assertion-loosened']],
    ["it('adds', () => {", "it('sums', () => {", []],
  ])('flags %s → %s', async (before, after, categories) => {
    const records = [
      claude.user('Fix it'),
      ...claude.edit('test/a.test.ts', before, after),
      claim(),
    ];
    const { turns } = await auditText(jsonLines(records));
    expect(turns[0]?.flags.map(({ category }) => category)).toEqual(categories);
  });

  test('a closing message that the transcript lacks can be handed in', async () => {
    const path = fileWith(jsonLines([...opening(), ...claude.bash('npm test', red)]));
    const { turns } = await auditTranscript(path, { closing: 'All tests pass.' });
    expect(turns).toMatchObject([{ status: 'contradicted' }]);
  });
});

test('a change log cannot reach the prototype or stretch an array', async () => {
  const audit = await auditText(
    jsonLines([
      { kind: 0, v: { requests: [] } },
      { kind: 1, k: ['__proto__', 'polluted'], v: true },
      { kind: 1, k: ['constructor', 'prototype', 'polluted'], v: true },
      { kind: 1, k: ['requests', 4_000_000_000], v: {} },
    ]),
  );
  expect(audit.skipped).toBe(3);
  expect({}).not.toHaveProperty('polluted');
});
