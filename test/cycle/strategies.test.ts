import { expect, it } from 'vitest';
import { listStrategies } from '../../src/cycle/strategies';
import { copyTemplate } from '../../src/workspace/templates';
import { cycle, noteProject, noteWith, rightNote, sumProject, sumWith } from '../support/cycle';
import { fenced } from '../support/model-server';
import { makeProject } from '../support/project';

it('tells a plain retry nothing about the failure', async () => {
  const generator = [fenced(sumWith('a + b'))];
  const { prompts } = await cycle(sumProject, 'sum.js', { generator }, { strategy: 'retry' });
  expect(prompts('generator')[0]).not.toMatch(/sum\.test\.js|assert|!==/);
});

it.each(['keywords', 'explanation', 'instructions', 'reflexion'])(
  'has the generating model write the %s, and passes on only that',
  async (strategy) => {
    const generator = ['Mind the date.', fenced(rightNote)];
    const { attempts, prompts } = await cycle(noteProject, 'note.md', { generator }, { strategy });
    const [reflecting, retrying] = prompts('generator');
    const finding = attempts[0]?.findings[0]?.message;
    expect(reflecting).toContain(finding);
    expect(retrying).toContain('Mind the date.');
    expect(retrying).not.toContain(finding);
  },
);

it('remembers only the last three reflections', async () => {
  const generator = (_request: unknown, index: number) =>
    `REFLECTION: Thought ${index}.\n${fenced(noteWith(`1 May ${2000 + index}`))}`;
  const bounds = { maxAttempts: 6 };
  const { prompts } = await cycle(noteProject, 'note.md', { generator }, { bounds });
  expect(prompts('generator')[5]?.match(/Thought \d/g)).toEqual([
    'Thought 2',
    'Thought 3',
    'Thought 4',
  ]);
});

it("uses the workspace's template in place of the built-in one", async () => {
  const files = {
    ...noteProject,
    '.falsepass-templates/strategies/retry.md': '\uFEFFOnce more.\r\n',
  };
  const generator = [fenced(rightNote)];
  const { prompts } = await cycle(files, 'note.md', { generator }, { strategy: 'retry' });
  expect(prompts('generator')[0]).toContain('Once more.');
});

it('never replaces an edited template with a fresh copy', async () => {
  const root = makeProject({ '.falsepass-templates/strategies/retry.md': 'Mine.' });
  await copyTemplate(root, 'strategies', 'retry');
  expect((await listStrategies(root)).find(({ name }) => name === 'retry')?.body).toBe('Mine.');
});

it.each([
  ['Fix {{problmes}}', /uses \{\{problmes\}\}/],
  ['', /has no text/],
  ['---\nmemory: 2\nx', /front matter/],
  ['{{#notes}} unclosed', /malformed/],
  ['---\nreflection: separate\n---\nx', /reflectionPrompt/],
])('names the fault in the template %j before any call', async (template, message) => {
  const files = { ...noteProject, '.falsepass-templates/strategies/mine.md': template };
  await expect(cycle(files, 'note.md', {}, { strategy: 'mine' })).rejects.toThrow(message);
});
