import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { connectModel } from '../../src/models/openai-compatible';
import type { Observer, RunRequest } from '../../src/runs/requests';
import { startRun } from '../../src/runs/start-run';
import { openProject } from '../../src/workspace/project';
import { startModelServer, type Script } from './model-server';
import { makeProject, type Files } from './project';

export const buggySum = 'export function sum(a, b) {\n  return a - b;\n}\n';
export const sumWith = (expression: string) => buggySum.replace('a - b', expression);

export const sumProject = {
  'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' } }),
  'sum.js': buggySum,
  'sum.test.js': [
    "import assert from 'node:assert/strict';",
    "import { test } from 'node:test';",
    "import { sum } from './sum.js';",
    "test('adds', () => assert.equal(sum(2, 3), 5));",
    "test('keeps a number when adding nothing', () => assert.equal(sum(7, 0), 7));",
    '',
  ].join('\n'),
};

export const noteWith = (date: string) => `The bridge opened on ${date}.\n`;
export const rightNote = noteWith('12 November 2019');

export const noteProject = {
  'falsepass.json': '{}',
  'source.txt': 'After three years of work, the bridge opened to traffic on 12 November 2019.\n',
  'note.md': noteWith('3 March 2021'),
};

export async function serve(script: Script) {
  const server = await startModelServer(script);
  onTestFinished(server.close);
  return server;
}

/** A cycle with real anchors against a scripted server. Prose is held against source.txt. */
export async function cycle(
  project: Files | string,
  path: string,
  script: Script,
  request: Partial<RunRequest> & { contextTokens?: number } = {},
  observer: Partial<Observer> = {},
) {
  const root = typeof project === 'string' ? project : makeProject(project);
  const server = await serve(script);
  const { baseUrl } = server;
  const saved = await startRun(
    {
      project: await openProject(root),
      trusted: true,
      path,
      text: request.text ?? readFileSync(join(root, path), 'utf8'),
      sources: path.endsWith('.md') ? ['source.txt'] : [],
      model: connectModel({ model: 'scripted', baseUrl, contextTokens: request.contextTokens }),
      ...request,
    },
    { signal: new AbortController().signal, ...observer },
  );
  const prompts = (role: string) =>
    server.requests.filter((sent) => sent.role === role).map(({ prompt }) => prompt);
  return { ...saved, ...saved.run, root, server, prompts };
}
