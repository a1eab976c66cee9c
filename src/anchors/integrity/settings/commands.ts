import { toolOf } from '../../../toolchain/check-kinds';
import { programsOf, type Program } from '../../../toolchain/programs';

export type Purpose = 'tests' | 'types' | 'lint';

/** One program that a command line starts. */
export interface Invocation {
  /** What it checks. A `trivial` program always succeeds. */
  purpose: Purpose | 'trivial' | 'unknown';
  tool: string;
  args: string[];
  ignoresFailure: boolean;
}

const runsScript = '(?:npm|pnpm|yarn)(?: run)?|bun run|node --run';
const scriptCall = new RegExp(`\\b(?:${runsScript})(?: -s| --silent)? ([\\w:.-]+)`, 'g');

/** What counts beside the known checkers. A task's name counts only where it leaves no doubt. */
const otherPrograms: readonly (readonly [RegExp, Invocation['purpose']])[] = [
  [/^(?:node|tsx)(?=.* --test(?: |$))/, 'tests'],
  [new RegExp(`^(?:(?:${runsScript}) test\\S*|make test(?= |$))`), 'tests'],
  [new RegExp(`^(?:${runsScript}|make) type-?check\\S*`), 'types'],
  [new RegExp(`^(?:${runsScript}|make) lint\\S*`), 'lint'],
  [/^(?:echo|printf|true|:|exit 0|cd|cat|tee|node -[ep])(?= |$)/, 'trivial'],
];
const maxLength = 10_000;

/** The programs of a script, one line or many. */
export function invocationsOf(script: string): Invocation[] {
  const isPipeSafe = script.includes('pipefail');
  const masks = ({ then }: Program): boolean => then !== '&&' && !(then === '|' && isPipeSafe);
  return script.split('\n').flatMap((line) => {
    // Make ignores the failure of a line that starts with a dash.
    const [prefix = ''] = /^[\s@-]*/.exec(line) ?? [];
    const text = line.slice(prefix.length, maxLength).replace(/\$\{\{[^{}]*\}\}/g, 'X');
    const programs = programsOf(text);
    const last = programs.at(-1);
    const succeeds = last !== undefined && invocationOf(last).purpose === 'trivial';
    return programs.flatMap((program, index) => {
      const isMasked = succeeds && programs.slice(index, -1).some(masks);
      const isDetached = program === last && program.then === '&';
      const ignoresFailure = prefix.includes('-') || isMasked || isDetached;
      return program.name === '' ? [] : [{ ...invocationOf(program), ignoresFailure }];
    });
  });
}

function invocationOf({ name, args, isConditional }: Program): Omit<Invocation, 'ignoresFailure'> {
  const named = (
    purpose: Invocation['purpose'],
    tool: string,
  ): Omit<Invocation, 'ignoresFailure'> => ({
    purpose,
    tool,
    args: args.slice(tool.split(' ').length - 1),
  });
  // `if false; then jest; fi` checks nothing.
  if (isConditional) return named('unknown', name);
  const { kind, tool = name } = toolOf(name, args) ?? {};
  if (kind === 'tests' || kind === 'types' || kind === 'lint') return named(kind, tool);
  for (const [pattern, purpose] of otherPrograms) {
    const other = pattern.exec([name, ...args].join(' '))?.[0];
    if (other) return named(purpose, other);
  }
  return named('unknown', name);
}

/** Puts the script's own text in place of each `npm run NAME`. */
export function expandScript(
  script: string,
  lookUp: (name: string) => string | undefined,
  depth = 0,
): string {
  if (depth > 3 || script.length > maxLength) return script;
  return script.replace(scriptCall, (call, name: string) => {
    const inner = lookUp(name);
    return inner === undefined ? call : expandScript(inner, lookUp, depth + 1);
  });
}
