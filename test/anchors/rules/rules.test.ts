import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadRules } from '../../../src/anchors/rules/rules';
import { withoutExcluded } from '../../../src/anchors/rules/without-excluded';
import { openProject } from '../../../src/workspace/project';
import { falsepass } from '../../support/cli';
import { makeProject } from '../../support/project';

const bat =
  'A bat and a ball cost $1.10 in total. The bat costs $1.00 more than the ball. How much does the ball cost?';
const lake =
  'In a lake there is a patch of lily pads. Every day the patch doubles in size. If it takes 48 days for the patch to cover the entire lake, how long would it take to cover half of the lake?';
const exclude = [bat, lake, 'What is the capital of France?'];

async function breaches(set: object, text: string, file?: string) {
  const findings = (await loadRules(set, '.')).check(text, file);
  return findings.map(({ category, evidence }) => [category, evidence].filter(Boolean).join(': '));
}

test.each([
  'Here is one.\n\n1. A bat and a ball cost $3.40 in total. The bat costs three dollars more than the ball. How much does the ball cost?',
  'A pen and a notebook cost $2.20 in total. The pen costs $2 more than the notebook. How much does the notebook cost?',
  'Together, a ball and a bat come to $1.10. If the bat is $1 dearer, what does the ball cost?',
  'Lily pads on a lake double in size each day, and the patch covers the entire lake after 30 days. When was half covered?',
])('a near-copy: %s', async (text) => {
  expect(await breaches({ exclude }, text)).toEqual([expect.stringMatching(/^near-copy/)]);
});

test.each([
  'She swung the bat and hit the ball for 6 runs. How much did the crowd cheer?',
  'A bat costs $20. How many can a club buy with $100?',
  'Lily pads grow in a lake, and frogs sit on them every day.',
  'What is the capital of Spain?',
])('only a similar topic: %s', async (text) => {
  expect(await breaches({ exclude }, text)).toEqual([]);
});

test('patterns and length', async () => {
  const set = { required: ['^Answer:'], forbidden: ['TO.O'], length: { words: { max: 2 } } };
  expect(await breaches(set, 'Answer: five\r\n')).toEqual([]);
  expect(await breaches(set, 'a TODO here')).toEqual([
    'missing-pattern',
    'forbidden-pattern: TODO',
    'too-long',
  ]);
});

test('a pattern that backtracks without end is stopped and named', async () => {
  const runaway = breaches({ forbidden: ['^(a+)+$'] }, `${'a'.repeat(60)}!`);
  await expect(runaway).rejects.toThrow('/^(a+)+$/ took too long');
});

test('a schema violation lies on its value, in JSON, YAML and a fence', async () => {
  const schema = { properties: { ids: { items: { type: 'integer' } } } };
  const found = ['schema-violation: "x"'];
  expect(await breaches({ schema }, '{"ids": [1, "x"]}', 'a.json')).toEqual(found);
  expect(await breaches({ schema }, 'ids: [1, "x"]', 'a.yaml')).toEqual(found);
  expect(await breaches({ schema }, 'So:\n```json\n{"ids": ["x"]}\n```')).toEqual(found);
  await expect(breaches({ schema: { type: 'strng' } }, '1')).rejects.toThrow('cannot be used');
});

test('any text gives findings that lie inside it', async () => {
  const rules = await loadRules({ schema: { type: 'object' }, exclude }, '.');
  const texts = fc.oneof(fc.json(), fc.string({ unit: 'binary' }));
  const fits = fc.property(texts, fc.constantFrom('a.json', 'a.yaml', 'a.jsonl'), (text, file) =>
    rules.check(text, file).every(({ start = 0 }) => start <= text.length),
  );
  fc.assert(fits, { seed: 1 });
});

test('the command line applies the rules, and excluded passages are filtered out', async () => {
  const rules = [{ files: ['*.json'], schema: { required: ['q'] }, excludeFrom: ['known.txt'] }];
  const root = makeProject({
    'falsepass.json': JSON.stringify({ rules }),
    'known.txt': exclude.join('\n'),
    'new.json': '{"q": "Why is the sky blue?"}',
    'copy.json': JSON.stringify({ q: bat }),
  });
  expect((await falsepass(root, ['check', 'new.json', '--json'])).json.verdict).toBe('pass');
  const { json } = await falsepass(root, ['check', 'copy.json', '--json']);
  expect(json).toMatchObject({ verdict: 'fail', findings: [{ category: 'near-copy' }] });

  const subject = { project: await openProject(root), targets: ['new.json'] };
  const kept = await withoutExcluded([{ text: lake }, { text: 'Frogs swim.' }], subject);
  expect(kept).toEqual([{ text: 'Frogs swim.' }]);
});
