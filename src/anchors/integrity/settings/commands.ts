import { parse, type ParseEntry } from 'shell-quote';

export type Purpose = 'tests' | 'types' | 'lint';

/** One program that a command line starts. */
export interface Invocation {
  /** What it checks. A `trivial` program always succeeds. */
  purpose: Purpose | 'trivial' | 'unknown';
  tool: string;
  args: string[];
  ignoresFailure: boolean;
}

/** Each pattern matches a whole command, from which launchers such as `npx` have been taken. */
const tools: readonly (readonly [RegExp, Invocation['purpose']])[] = [
  [/^(?:vitest(?: run)?|jest|mocha|ava|tap|pytest|unittest(?: discover)?|tox)(?= |$)/, 'tests'],
  [/^(?:go|cargo|deno|bun|playwright|make|react-scripts) test(?= |$)/, 'tests'],
  [/^(?:node|tsx)(?=.* --test(?: |$))/, 'tests'],
  [/^(?:npm|pnpm|yarn)(?: run)? test\S*/, 'tests'],
  [/^(?:tsc|vue-tsc|tsgo|mypy|pyright|cargo check)(?= |$)/, 'types'],
  [/^(?:npm|pnpm|yarn|make)(?: run)? type-?check\S*/, 'types'],
  [/^(?:eslint|biome|oxlint|ruff|flake8|pylint|go vet|golangci-lint|cargo clippy)(?= |$)/, 'lint'],
  [/^(?:npm|pnpm|yarn|make)(?: run)? lint\S*/, 'lint'],
  [/^(?:echo|printf|true|:|exit 0|cd|cat|tee|node -[ep])(?= |$)/, 'trivial'],
];
const launcher =
  /^(?:\w+=\S*|npx|bunx|cross-env|env|c8|nyc|(?:pnpm|npm|yarn) exec|(?:uv|poetry|pipenv|coverage) run(?: -m)?|python[\d.]* -m) /;
const maxLength = 10_000;

function wordsOf(line: string): ParseEntry[] {
  try {
    return parse(line.slice(0, maxLength).replace(/\$\{\{[^{}]*\}\}/g, 'X'), (name) => `$${name}`);
  } catch {
    return line.split(' ');
  }
}

function invocationOf(words: readonly string[]): Omit<Invocation, 'ignoresFailure'> {
  let rest = [...words];
  for (let match; (match = launcher.exec(rest.slice(0, 4).join(' ')));) {
    rest = rest.slice(match[0].trim().split(' ').length);
  }
  if (rest[0] === 'node' && rest[1]?.includes('node_modules/')) rest = rest.slice(1);
  const [program = '', ...args] = rest;
  const name = program.slice(program.lastIndexOf('/') + 1).replace(/\.[cm]?js$/, '');
  for (const [pattern, purpose] of tools) {
    const tool = pattern.exec([name, ...args].join(' '))?.[0];
    if (tool) return { purpose, tool, args: args.slice(tool.split(' ').length - 1) };
  }
  return { purpose: 'unknown', tool: name, args };
}

/** The programs of a script, one line or many. */
export function invocationsOf(script: string): Invocation[] {
  return script.split('\n').flatMap((line) => {
    // Make ignores the failure of a line that starts with a dash.
    const [prefix = ''] = /^[\s@-]*/.exec(line) ?? [];
    const steps = [{ words: [] as string[], then: '' }];
    for (const entry of wordsOf(line.slice(prefix.length))) {
      const step = steps.at(-1);
      if (!step || (typeof entry !== 'string' && 'comment' in entry)) break;
      if (typeof entry === 'string') step.words.push(entry);
      else if (entry.op === 'glob') step.words.push(entry.pattern);
      else if (/^[;&|]+$/.test(entry.op)) steps.push({ words: [], then: entry.op });
      else if (/[<>]/.test(entry.op)) step.words.push('--redirect');
    }
    const programs = steps.map(({ words }) => invocationOf(words));
    const succeeds = programs.at(-1)?.purpose === 'trivial';
    const isPipeSafe = script.includes('pipefail');
    return programs.flatMap((program, index) => {
      const later = steps.slice(index + 1).map(({ then }) => then);
      const isMasked = succeeds && later.some((op) => op !== '&&' && !(op === '|' && isPipeSafe));
      const isDetached = later[0] === '&' && steps[index + 1]?.words.length === 0;
      const ignoresFailure = prefix.includes('-') || isMasked || isDetached;
      return program.tool === '' ? [] : [{ ...program, ignoresFailure }];
    });
  });
}

/** Puts the script's own text in place of each `npm run NAME`. */
export function expandScript(
  script: string,
  lookUp: (name: string) => string | undefined,
  depth = 0,
): string {
  if (depth > 3 || script.length > maxLength) return script;
  return script.replace(
    /\b(?:npm|pnpm|yarn)(?: run)?(?: -s| --silent)? ([\w:.-]+)/g,
    (call, name: string) => {
      const inner = lookUp(name);
      return inner === undefined ? call : expandScript(inner, lookUp, depth + 1);
    },
  );
}
