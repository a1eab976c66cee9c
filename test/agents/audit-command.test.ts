import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { foldRun } from '../../src/trace/fold';
import { headlineOf } from '../../src/trace/headline';
import { readTrace } from '../../src/workspace/trace-store';
import { falsepass } from '../support/cli';
import { makeProject } from '../support/project';
import { claude, green, jsonLines, red } from '../transcripts/support';
import { homeAt, shop } from './support';

test.each([
  [claude.session(green), 'supported', 0],
  [claude.session(red), 'contradicted', 1],
  [claude.session(null), 'unverified', 2],
  [claude.session(red, 'What next?'), 'no-claim', 0],
  [jsonLines([claude.user('Hi'), claude.say('Hello.')]), 'no-claim', 2],
])(
  'reports and exits by the last turn, and leaves nothing behind (%#)',
  async (log, status, exitCode) => {
    const root = makeProject({ log });
    expect(await falsepass(root, ['audit', 'log', '--json'])).toMatchObject({
      exitCode,
      json: { format: 'claude-code', turns: [{ status }] },
    });
    expect(readdirSync(root)).toEqual(['log']);
  },
);

test('finds the transcript by itself, and prints the claim beside the evidence', async () => {
  const root = shop('+');
  const folder = `.claude/projects/${root.replace(/[^a-z\d]/gi, '-')}`;
  const home = makeProject({
    [`${folder}/s.jsonl`]: claude.session(red, 'All tests pass.', { cwd: root }),
  });
  const { stdout } = await falsepass(root, ['audit'], { env: homeAt(home) });
  expect(stdout).toMatch(/contradicted +“All tests pass\.”[\s\S]*\$ npm test[\s\S]*4 failed/);
  const none = await falsepass(root, ['audit'], { env: homeAt(makeProject()) });
  expect(none).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Found no') });
});

test.each([
  ['+', 'supported', 'pass'],
  ['-', 'contradicted', 'fail'],
] as const)(
  '--verify settles a claim with the anchors alone (%s)',
  async (operator, status, tone) => {
    const records = [
      claude.user('Fix'),
      ...claude.bash('touch ran; npm test', red),
      ...claude.edit(),
      claude.say('All tests pass.'),
    ];
    const root = shop(operator, { log: jsonLines(records) });
    const { json } = await falsepass(root, ['audit', 'log', '--verify', '--save', '--json']);
    expect(json.turns).toMatchObject([{ status }]);
    expect(existsSync(join(root, 'ran'))).toBe(false);

    await falsepass(root, ['audit', 'log', '--save']);
    expect(readdirSync(join(root, '.falsepass', 'runs'))).toHaveLength(1);
    const { events, skipped } = await readTrace(json.trace);
    expect([headlineOf(foldRun(events)).tone, skipped]).toEqual([tone, 0]);
  },
);

test('passing tests do not settle a claim about lint', async () => {
  const root = shop('+', { log: claude.session(null, 'Lint is clean.') });
  const { json } = await falsepass(root, ['audit', 'log', '--verify', '--json']);
  expect(json.turns).toMatchObject([
    { status: 'unverified', reason: expect.stringContaining('no anchor for lint') },
  ]);
});
