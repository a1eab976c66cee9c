import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { afterEach, expect, test, vi } from 'vitest';
import { packageFile } from '../../src/support/package-file';
import { runCommand, type Command } from '../../src/workspace/process';
import { makeProject } from '../support/project';

afterEach(() => vi.unstubAllEnvs());

const patience = { timeout: 60_000 };

function runNode(script: string, more: Partial<Command> = {}) {
  return runCommand({
    run: [process.execPath, '-e', script],
    cwd: '.',
    timeoutMs: 60_000,
    ...more,
  });
}

/** A script that starts a lasting child and writes down its id. */
function parentOf({ detached = false, lingers = true }) {
  return `const child = require('node:child_process').spawn('sleep', ['300'], { detached: ${detached}, stdio: 'inherit' });
    require('node:fs').writeFileSync('pid', String(child.pid));
    ${lingers ? '' : 'child.unref()'}`;
}

async function childIn(cwd: string) {
  await vi.waitFor(() => expect(readFileSync(join(cwd, 'pid'), 'utf8')).toMatch(/\d/), patience);
  return readFileSync(join(cwd, 'pid'), 'utf8');
}

async function expectEnded(pid: string) {
  const stateOf = () => execaSync('ps', ['-o', 'stat=', '-p', pid], { reject: false }).stdout;
  await vi.waitFor(() => expect(stateOf()).toMatch(/^\s*(?:Z.*)?$/), patience);
}

test('gives the exit code and both streams, and takes arguments literally', async () => {
  const script = 'console.log(process.argv[1]); console.error("no"); process.exitCode = 3';
  const run = [process.execPath, '-e', script, '$(echo x); *'] as const;
  expect(await runNode('', { run })).toMatchObject({
    ending: 'exited',
    exitCode: 3,
    stdout: '$(echo x); *',
    stderr: 'no',
  });
});

test('says when a program does not exist', async () => {
  const result = await runNode('', { run: ['no-such-program'] });
  expect(result).toMatchObject({
    ending: 'not-started',
    stderr: expect.stringContaining('ENOENT'),
  });
});

test('keeps model keys from the child, under whatever name', async () => {
  vi.stubEnv('FALSEPASS_API_KEY', 'sk-made-up-one');
  vi.stubEnv('ANTHROPIC_AUTH_TOKEN', 'sk-made-up-two');
  vi.stubEnv('HEADER', 'Bearer sk-made-up-one');
  vi.stubEnv('NODE_TEST_CONTEXT', 'child-v8');
  vi.stubEnv('DATABASE_KEY', 'needed');
  const names = [
    'FALSEPASS_API_KEY',
    'ANTHROPIC_AUTH_TOKEN',
    'HEADER',
    'NODE_TEST_CONTEXT',
    'DATABASE_KEY',
  ];
  const { stdout } = await runNode(
    `console.log(${JSON.stringify(names)}.filter((n) => n in process.env).join())`,
  );
  expect(stdout).toBe('DATABASE_KEY');
});

test('ends what a command leaves running', async () => {
  const cwd = makeProject();
  expect(await runNode(parentOf({ lingers: false }), { cwd })).toMatchObject({ exitCode: 0 });
  await expectEnded(await childIn(cwd));
});

test('ends the whole tree on cancel, even a child in its own group', async () => {
  const cwd = makeProject();
  const controller = new AbortController();
  const running = runNode(parentOf({ detached: true }), { cwd, signal: controller.signal });
  const pid = await childIn(cwd);
  controller.abort();
  await expect(running).rejects.toThrow(/aborted/);
  await expectEnded(pid);
});

test('times out only once progress has stopped', async () => {
  const cwd = makeProject();
  let beats = 0;
  const progress = () => (existsSync(join(cwd, 'pid')) && beats > 5 ? beats : ++beats);
  expect(await runNode(parentOf({}), { cwd, timeoutMs: 200, progress })).toMatchObject({
    ending: 'timed-out',
  });
  await expectEnded(await childIn(cwd));
});

test('stops a flood of output and keeps a bounded part', async () => {
  const result = await runNode('', { run: 'yes' });
  expect(result).toMatchObject({ ending: 'killed', isCut: true });
  expect(result.stdout.length).toBeLessThan(40 * 1024 * 1024);
});

test('leaves neither a process nor a scratch copy when Falsepass is killed', async () => {
  const notes = makeProject();
  const command = `pwd > '${notes}/copy'; echo $$ > '${notes}/pid'; exec sleep 300`;
  const root = makeProject({ 'falsepass.json': JSON.stringify({ tests: { command } }) });
  const cli = execa(process.execPath, [packageFile('dist', 'cli.js'), 'check'], {
    cwd: root,
    reject: false,
  });
  const pid = await childIn(notes);
  const copy = readFileSync(join(notes, 'copy'), 'utf8').trim();
  expect(existsSync(copy)).toBe(true);
  cli.kill('SIGKILL');
  await expectEnded(pid);
  await vi.waitFor(() => expect(existsSync(copy)).toBe(false), patience);
});
