import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { falsepass } from '../support/cli';
import { fenced, type Script, startModelServer } from '../support/model-server';
import { makeProject } from '../support/project';
import { error } from './connect';

const key = 'sk-live-0123456789abcdef';
const fixed = 'The bridge opened on 3 March 2020.\n';

async function run(script: Script) {
  const root = makeProject({
    'falsepass.json': '{}',
    'source.md': fixed,
    'summary.md': 'The bridge opened on 3 May 2020.\n',
  });
  const server = await startModelServer(script);
  onTestFinished(server.close);
  const args = ['run', 'summary.md', '--source', 'source.md', '--max-attempts', '1', '--json'];
  const result = await falsepass(root, args, { env: { ...server.env, FALSEPASS_API_KEY: key } });
  await falsepass(root, ['report', result.json.trace, '--html', 'run.html']);
  const files = [result.json.trace, join(root, 'run.html')].map((path) =>
    readFileSync(path, 'utf8'),
  );
  return { result, written: [result.stdout, result.stderr, ...files].join('\n') };
}

it('spends no attempt on provider retries, and writes no key that they repeat', async () => {
  const { result, written } = await run({
    generator: [error(500, `Bearer ${key}`), { text: '```\nThe', fault: 'drop' }, fenced(fixed)],
    critic: [`{"reasons": ["You sent ${key}"], "verdict": "pass"}`],
  });
  expect(result.json).toMatchObject({ outcome: 'passed', attempts: { length: 2 } });
  expect(written).toContain('Bearer [key]');
  expect(written).not.toContain(key);
});

it('says what to do about a bad key, without writing it', async () => {
  const { result, written } = await run([error(401, `Incorrect API key provided: ${key}`)]);
  expect([result.exitCode, result.json.outcome]).toEqual([2, 'error']);
  expect(result.stderr).toMatch(/refused the key.*FALSEPASS_API_KEY/);
  expect(written).not.toContain(key);
});
