import { expect, it } from 'vitest';
import { runCheckTool } from '../../src/agents/check-tool';
import { loadLessons } from '../../src/lessons/lessons';
import { openProject } from '../../src/workspace/project';
import { cycle, noteProject, rightNote, sumProject, sumWith } from '../support/cycle';
import { fenced } from '../support/model-server';
import { makeProject } from '../support/project';

it('ends as overfitting on a held-back test, which no prompt or lesson has seen', async () => {
  const files = {
    ...sumProject,
    'falsepass.json': JSON.stringify({ tests: { heldBack: ['secret.test.js'] } }),
    'secret.test.js': sumProject['sum.test.js'].replace('(2, 3), 5', '(4000, 321), 4321'),
  };
  const generator = [fenced(sumWith('a * b')), fenced(sumWith('a + (b % 100)'))];
  const { end, server, root } = await cycle(files, 'sum.js', { generator });

  expect(end).toMatchObject({ outcome: 'escalated', stopReason: 'overfitting', best: 2 });
  const seen = [server.requests, await loadLessons(await openProject(root))];
  expect(JSON.stringify(seen)).not.toMatch(/secret\.test|4000, 321/);
});

it('keeps an excluded item out of the passages of a retry', async () => {
  const riddle = 'A ferry takes seven minutes to carry seven goats across the water.';
  const files = {
    ...noteProject,
    'falsepass.json': JSON.stringify({ rules: [{ files: ['*.md'], exclude: [riddle] }] }),
    'source.txt': `${noteProject['source.txt']}\n${riddle}\n`,
  };
  const { prompts } = await cycle(files, 'note.md', { generator: [fenced(rightNote)] });
  expect(prompts('generator')[0]).toContain('12 November 2019');
  expect(prompts('generator')[0]).not.toContain('goats');
});

it('does not quote a held-back file to an agent, whichever anchor objects to it', async () => {
  const config = {
    tests: { enabled: false, heldBack: ['secret.test.js'] },
    rules: [{ files: ['*.js'], forbidden: ['sum\\(.*'] }],
  };
  const root = makeProject({
    'falsepass.json': JSON.stringify(config),
    'secret.test.js': 'sum(4000, 321);\n',
  });
  const setting = { project: await openProject(root), trusted: false };
  const result = await runCheckTool({}, setting, new AbortController().signal);
  expect(result.verdict).toBe('fail');
  expect(JSON.stringify(result)).not.toContain('4000, 321');
});
