import { once } from 'node:events';
import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { execa } from 'execa';
import { packageFile } from '../../src/support/package-file';
import { median, timeMs } from '../measure';

export const caseCount = 1000;
const rounds = 3;

const bareLoop = `
  const { readFileSync } = require('node:fs');
  const [url, lanes] = process.argv.slice(1);
  const cases = readFileSync('cases.jsonl', 'utf8').split('\\n').values();
  async function lane() {
    for (const line of cases) {
      const messages = [{ role: 'user', content: JSON.parse(line).text }];
      const body = JSON.stringify({ model: 'instant', messages });
      const headers = { 'content-type': 'application/json' };
      await (await fetch(url + '/chat/completions', { method: 'POST', headers, body })).json();
    }
  }
  for (let index = 0; index < Number(lanes); index++) lane();
`;

async function startInstantServer(): Promise<Server> {
  const content = '{"reasons": [], "verdict": "pass", "confidence": 0.9}';
  const usage = { prompt_tokens: 100, completion_tokens: 20 };
  const replyAs = (field: string): string =>
    JSON.stringify({ choices: [{ [field]: { content }, finish_reason: 'stop' }], usage });
  const [whole, streamed] = [replyAs('message'), `data: ${replyAs('delta')}\n\ndata: [DONE]\n\n`];
  const server = createServer((request, response) => {
    void readText(request).then((body) => {
      response.statusCode = request.url?.endsWith('/chat/completions') ? 200 : 404;
      response.end(body.includes('"stream":true') ? streamed : whole);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

/** Whole processes, taking turns, with the same number of calls in flight on both sides. */
export async function overheadAt(concurrency: number): Promise<{ labMs: number; bareMs: number }> {
  const server = await startInstantServer();
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const cwd = await mkdtemp(join(tmpdir(), 'falsepass-bench-'));
  try {
    const cases = Array.from({ length: caseCount }, (_unused, id) =>
      JSON.stringify({ text: `Bridge ${id} opened on 12 November 2019.`, label: id % 2 === 0 }),
    );
    await writeFile(join(cwd, 'cases.jsonl'), cases.join('\n'));
    await writeFile(join(cwd, 'falsepass.json'), '{}');
    await writeFile(join(cwd, 'e.yaml'), 'cases: cases.jsonl\ncritics: { framings: [fresh-call] }');
    const node = (...args: string[]): Promise<number> =>
      timeMs(() => execa(process.execPath, args, { cwd }));
    const flags = ['--model', 'instant', '--base-url', url, '--concurrency', `${concurrency}`];
    const [lab, bare]: [number[], number[]] = [[], []];
    for (let round = 0; round < rounds; round++) {
      bare.push(await node('-e', bareLoop, url, `${concurrency}`));
      lab.push(
        await node(packageFile('dist', 'cli.js'), 'compare', 'e.yaml', '--out', 'out', ...flags),
      );
      const { length } = await readdir(join(cwd, 'out', 'traces'));
      if (length !== caseCount) throw new Error(`Only ${length} traces were saved.`);
      for (const kept of ['out', '.falsepass']) await rm(join(cwd, kept), { recursive: true });
    }
    return { labMs: median(lab), bareMs: median(bare) };
  } finally {
    server.close();
    await rm(cwd, { recursive: true, force: true });
  }
}
