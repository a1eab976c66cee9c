import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { storeRun } from '../history/stored-runs';
import { falsepass } from '../support/cli';
import { makeProject } from '../support/project';
import { claude, jsonLines, red } from '../transcripts/support';

/** V8 matches patterns this way once a process has compiled much code, as an editor has. */
const asInABusyProcess = { nodeFlags: ['--no-regexp-optimization'] };

/** Long enough to overflow the stack of a pattern that pushes on it for each character. */
const runOf = (unit: string) => unit.repeat(9_000_000 / unit.length);

const fact = 'It opened on 14 March 2024.';
const claim = 'It opened on 15 March 2024.';

it.each([
  ['an embedded image', () => ({ text: `![](data:image/png;base64,${runOf('iVB0+w7/')})` })],
  ['a huge word', () => ({ 'source.txt': `${runOf('é')}\n\n${fact}` })],
  ['a huge gap in HTML', () => ({ 'source.html': `<p>a${runOf(' ')}b</p><p>${fact}</p>` })],
  ['a huge gap in JSON', () => ({ 'source.json': JSON.stringify([`a${runOf(' ')}b`, fact]) })],
])('finds the wrong date, and nothing else, beside %s', async (_name, make) => {
  const { text: lead = '', ...sources }: Record<string, string> = make();
  const text = `${lead}\n\n${claim}`;
  const root = makeProject({ 'text.md': text, 'source.txt': fact, ...sources });
  const [source = 'source.txt'] = Object.keys(sources);
  const args = ['check', 'text.md', '--source', source, '--json'];

  const { json } = await falsepass(root, args, asInABusyProcess);
  expect(json.findings).toMatchObject([
    { category: 'unsupported-date', start: text.indexOf('15 March') },
  ]);
});

it('contradicts a claim after a huge command and a huge edit', async () => {
  const transcript = jsonLines([
    claude.user('Fix the total'),
    ...claude.edit('/work/shop/src/cart.ts', 'a - b', `a +${runOf(' ')}b`),
    ...claude.bash(`echo ${runOf('a')} "${runOf('a')}" && npm test`, red),
    claude.say('All tests pass.'),
  ]);
  const root = makeProject({ 'session.jsonl': transcript });

  const { json } = await falsepass(root, ['audit', 'session.jsonl', '--json'], asInABusyProcess);
  expect(json.turns).toMatchObject([{ status: 'contradicted' }]);
});

it('removes huge secrets from an export, and keeps a huge word that is none', async () => {
  const root = makeProject();
  const leads = ['eyJ', 'sk-1', 'key=1', '-----BEGIN PRIVATE KEY-----'];
  const task = leads.map((lead) => lead + runOf('a')).join(' ');
  const trace = storeRun(root, 'huge', { header: { task } });

  await falsepass(root, ['report', trace, '--jsonl', 'out.jsonl'], asInABusyProcess);
  const [header = ''] = readFileSync(join(root, 'out.jsonl'), 'utf8').split('\n');
  const words: string[] = JSON.parse(header).task.split(' ');
  expect(words.map((word) => word.slice(0, 14))).toEqual([
    'eyJaaaaaaaaaaa',
    '[redacted]',
    'key=[redacted]',
    '[redacted]',
  ]);
});
