import { execa } from 'execa';

export interface Command {
  /** A program and its arguments, which no shell reads; or the user's own shell command line. */
  run: readonly [string, ...string[]] | string;
  cwd: string;
  env?: Readonly<Record<string, string>>;
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface CommandResult {
  /** `exited` is the only ending with an exit code. */
  ending: 'exited' | 'timed-out' | 'killed' | 'not-started';
  exitCode?: number;
  stdout: string;
  stderr: string;
  durationMs: number;
}

/** Runs a command to its end. It throws only when the signal aborts. */
export async function runCommand(command: Command): Promise<CommandResult> {
  const { run, cwd, env, timeoutMs, signal } = command;
  const [program, ...args] = typeof run === 'string' ? [run] : run;
  const result = await execa(program, args, {
    cwd,
    env,
    shell: typeof run === 'string',
    timeout: timeoutMs,
    cancelSignal: signal,
    stdin: 'ignore',
    reject: false,
  });
  signal?.throwIfAborted();
  const { exitCode, stdout, stderr, durationMs, timedOut, isTerminated } = result;
  const stopped = isTerminated ? 'killed' : 'not-started';
  const ending = timedOut ? 'timed-out' : exitCode === undefined ? stopped : 'exited';
  return { ending, exitCode, stdout, stderr, durationMs };
}
