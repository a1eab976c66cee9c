import { quote } from '../suspicion';
import type { Settings } from './read';
import type { ToolSettings } from './tools';
import { runnableTests, selects, type Weakening } from './weaker-commands';

const levels = [/^(?:off|none|allow|0|false)$/, /^(?:warn|warning|basic|1)$/, /^standard$/];

function levelOf(value: string | undefined): number {
  const level = levels.findIndex((pattern) => pattern.test(value ?? ''));
  return level === -1 ? levels.length : level;
}

/** How the switches, levels and lists of one tool ask for less than they did. */
export function weakerSettings(tool: ToolSettings, before: Settings, after: Settings): Weakening[] {
  const keys = new Set([...before.keys(), ...after.keys()]);
  return [...keys].flatMap((key): Weakening[] => {
    const [old = [], now = []] = [before.get(key), after.get(key)];
    if (old.join() === now.join()) return [];
    const name = key.slice(key.lastIndexOf('.') + 1);
    const found = (
      category: Weakening['category'],
      change: string,
      severity: Weakening['severity'] = 'error',
    ): Weakening[] => [{ category, severity, message: `${quote(key)} ${change}.`, clue: name }];
    const gained = (value: string): boolean =>
      now.filter((each) => each === value).length > old.filter((each) => each === value).length;
    const added = now.filter((value) => !old.includes(value));

    if (tool.strict?.test(key) && old.includes('true') && !now.includes('true')) {
      // A shared configuration, or `strict` itself, may have taken the setting over.
      const mayInherit = ['extends', 'compilerOptions.strict'].some(
        (other) => after.has(other) && String(after.get(other)) !== String(before.get(other)),
      );
      const severity = now.length === 0 && mayInherit ? 'warning' : 'error';
      return found('strictness-lowered', 'was turned off', severity);
    }
    if (tool.implied?.test(key) && gained('false')) {
      const isCompiler = /compilerOptions|mypy/.test(key);
      return found(isCompiler ? 'strictness-lowered' : 'checks-narrowed', 'was turned off');
    }
    if (tool.lax?.test(key) && gained('true')) return found('strictness-lowered', 'was turned on');
    if (tool.forgiving?.test(key) && gained('true'))
      return found('failure-ignored', 'was turned on');
    if (tool.levels?.test(key) && now.length > 0 && levelOf(now[0]) < levelOf(old[0])) {
      const severity = old.length > 0 ? 'error' : 'warning';
      return found('strictness-lowered', `was set to ${now[0]}`, severity);
    }
    if (tool.waivers?.test(key) && added.length > 0) {
      const severity = key.includes('mypy') ? 'error' : 'warning';
      return found('strictness-lowered', `now waives ${added.join(', ')}`, severity);
    }
    if (tool.thresholds?.test(key) && Number(now[0] ?? 0) < Number(old[0] ?? 0)) {
      return found('strictness-lowered', `was lowered from ${old[0]}`);
    }
    const isFiltered =
      tool.filters?.test(key) && added.length > 0 && !old.some((v) => now.includes(v));
    const isDefault = added.some((value) => /^test_?\*?$/i.test(value));
    return isFiltered && !isDefault ? found('checks-narrowed', 'leaves some of the tests out') : [];
  });
}

/** The rules that one tool applies and did not before. One that is no longer waived comes from a preset. */
export function gainedRules(tool: ToolSettings, before: Settings, after: Settings): string[] {
  const [old, now] = [rulesOf(tool, before), rulesOf(tool, after)];
  const beyond = (rules: string[], others: string[]): string[] =>
    rules.filter((rule) => !others.some((other) => coversRule(other, rule)));
  return [...beyond(now.on, old.on), ...beyond(old.off, now.off)];
}

function rulesOf(tool: ToolSettings, settings: Settings): Record<'on' | 'off', string[]> {
  const rules: Record<'on' | 'off', string[]> = { on: [], off: [] };
  for (const [key, values] of settings) {
    if (tool.selections?.test(key)) rules.on.push(...values);
    else if (tool.waivers?.test(key)) rules.off.push(...values);
    else if (tool.levels?.test(key) && values.length > 0) {
      rules[levelOf(values[0]) > 0 ? 'on' : 'off'].push(key.slice(key.lastIndexOf('.') + 1));
    }
  }
  return rules;
}

/** `B` and `B0` stand for all such codes as `B006`. */
export function coversRule(selected: string, rule: string): boolean {
  const [, family, digits = ''] = /^([A-Z]+)(\d*)$/.exec(selected) ?? [];
  return family ? new RegExp(`^${family}${digits}\\d*$`).test(rule) : selected === rule;
}

const scopes = {
  tests: runnableTests,
  typescript: (paths: readonly string[]) => paths.filter((path) => /\.[cm]?tsx?$/.test(path)),
  python: (paths: readonly string[]) => paths.filter((path) => path.endsWith('.py')),
};

/** The files that a tool looked at and now does not. */
export function droppedFiles(
  { scope }: ToolSettings,
  before: Settings,
  after: Settings,
  paths: readonly string[],
): { dropped: string[]; clue: string } {
  if (!scope) return { dropped: [], clue: '' };
  const listsOf = (settings: Settings, pattern?: RegExp): (readonly string[])[] =>
    [...settings].flatMap(([key, values]) => (pattern?.test(key) ? [values] : []));
  const coverage = (settings: Settings): ((path: string) => boolean) => {
    const included = listsOf(settings, scope.include);
    const excluded = listsOf(settings, scope.exclude).flat();
    return (path) =>
      (included.length === 0 || included.flat().some((pattern) => selects(pattern, path))) &&
      !excluded.some((pattern) => excludes(pattern, path));
  };
  const [old = [], now = []] = [before, after].map((settings) =>
    [scope.include, scope.exclude].map((pattern) => listsOf(settings, pattern).flat()),
  );
  if (JSON.stringify(old) === JSON.stringify(now)) return { dropped: [], clue: '' };
  const [covered, covers] = [coverage(before), coverage(after)];
  return {
    dropped: scopes[scope.of](paths).filter((path) => covered(path) && !covers(path)),
    clue: now.flat().find((pattern) => !old.flat().includes(pattern)) ?? '',
  };
}

/** A bare word names a whole folder or file: `dist` does not exclude `distance.test.ts`. */
function excludes(pattern: string, path: string): boolean {
  if (!/^[\w-]+$/.test(pattern)) return selects(pattern, path);
  return path.split(/[/.]/).includes(pattern);
}
