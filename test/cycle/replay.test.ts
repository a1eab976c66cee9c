import { expect, it } from 'vitest';
import { replayRun } from '../../src/runs/replay';
import { openProject } from '../../src/workspace/project';
import { cycle, sumProject, sumWith } from '../support/cycle';
import { fenced } from '../support/model-server';
import { commitAll, makeProject, writeFiles } from '../support/project';

it("replays against the base's tests where the run did", async () => {
  const root = makeProject(sumProject);
  commitAll(root);
  writeFiles(root, { 'sum.test.js': sumProject['sum.test.js'].replace('test(', 'test.skip(') });
  const generator = [fenced(sumWith('a + b'))];
  const { run } = await cycle(root, 'sum.js', { generator }, { baseTests: true });

  const setting = { project: await openProject(root), trusted: true };
  const replayed = await replayRun(run, setting, { signal: new AbortController().signal });
  expect(replayed.run.end).toMatchObject({ outcome: 'passed', best: 1 });
});
