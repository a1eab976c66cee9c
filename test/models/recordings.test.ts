import { cpSync } from 'node:fs';
import { expect, it } from 'vitest';
import { defaultExample, exampleNamed } from '../../scripts/local-model/examples';
import { foldRun } from '../../src/trace/fold';
import { readTrace } from '../../src/workspace/trace-store';
import { falsepass } from '../support/cli';
import { makeProject } from '../support/project';

it("the demo's recording still replays to its verdicts", async () => {
  const { folder, recording } = exampleNamed(defaultExample);
  const root = makeProject();
  cpSync(folder, root, { recursive: true, filter: (path) => !path.endsWith('.falsepass') });

  const { attempts, end } = foldRun((await readTrace(recording)).events);
  const { json, stderr } = await falsepass(root, ['replay', recording, '--json']);
  expect(stderr).toContain('recording of ');
  expect(json).toMatchObject({
    outcome: end.outcome,
    attempts: attempts.map(({ selfVerdict, anchorVerdict }) => ({ selfVerdict, anchorVerdict })),
  });
});
