import { posix } from 'node:path';
import { plural } from '../../../support/text';
import { isTestFile } from '../../../testing/test-files';
import { configFileName } from '../../../workspace/config';
import { changedLine, type ChangeSet, type CodeChange, type FileChange } from '../changes';
import { expandScript, invocationsOf, type Invocation } from '../settings/commands';
import { readSettings, type Settings } from '../settings/read';
import { tools, type ToolSettings } from '../settings/tools';
import { weakerCommands, type Weakening } from '../settings/weaker-commands';
import { droppedFiles, gainedRules, weakerSettings } from '../settings/weaker-settings';
import { quote, type Suspicion } from '../suspicion';

interface SettingsEdit {
  tool: ToolSettings;
  file: FileChange;
  before: Settings;
  after: Settings;
  /** The project's lasting files, relative to the edited one. */
  paths: string[];
}

/** Scripts and configuration that now run less, demand less or ignore a failure. */
export async function settings(changes: ChangeSet): Promise<Suspicion[]> {
  const { files, surroundings } = changes;
  const found: Suspicion[] = [];
  for (const file of files) {
    const readers = tools.filter((tool) => tool.file.test(file.path));
    if (readers.length === 0 || /(?:^|\/)(?:fixtures|testdata)\//.test(file.path)) continue;
    const { before, after } = settingsIn(file, changes);
    if (!before || !after) continue;
    const folder = file.path.includes('.github/') ? '' : posix.dirname(file.path);
    const prefix = folder === '.' || folder === '' ? '' : `${folder}/`;
    const inside = (await surroundings.paths()).filter((path) => path.startsWith(prefix));
    const paths = inside.map((path) => path.slice(prefix.length));
    // Settings that went along with their whole folder govern nothing any more.
    if (file.after === null && prefix !== '' && paths.length === 0) continue;
    const weakenings = readers.flatMap((tool) => review({ tool, file, before, after, paths }));
    if (file.path === configFileName && weakenings.length === 0) {
      weakenings.push(...ownSettings(before, after));
    }
    // A file that came or went may have taken over from another, or handed over to one.
    const isReplaced = file.after === null || (file.before === null && isExtra(file.path));
    const document = { path: file.path, text: file.after ?? '' };
    for (const { clue, severity, ...weakening } of weakenings) {
      const span = changedLine(file, clue);
      const place = { document, span, key: `${weakening.message}\0${clue}` };
      found.push({ ...weakening, ...place, severity: isReplaced ? 'warning' : severity });
    }
  }
  return found;
}

/** The lint rules that the changes themselves turn on. */
export function rulesTurnedOn(changes: ChangeSet): string[] {
  return changes.files.flatMap((file) =>
    tools.flatMap((tool) => {
      const { before, after } = tool.file.test(file.path) ? settingsIn(file, changes) : {};
      return before && after ? gainedRules(tool, before, after) : [];
    }),
  );
}

/** A file that took over from another is compared with that one, and speaks for both. */
function settingsIn(
  file: FileChange,
  { files, code }: ChangeSet,
): Partial<Pick<SettingsEdit, 'before' | 'after'>> {
  if (files.some((other) => takesOver(other, file))) return {};
  const earlier = files.find((other) => takesOver(file, other)) ?? file;
  const scriptOf = ({ path }: FileChange): CodeChange | undefined =>
    code.find((change) => change.after.path === path);
  return {
    before: readSettings(earlier.path, earlier.before ?? '', scriptOf(earlier)?.before),
    after: readSettings(file.path, file.after ?? '', scriptOf(file)?.after),
  };
}

/** As `jest.config.ts` does from `jest.config.js`, or `eslint.config.js` from `.eslintrc`. */
function takesOver(added: FileChange, removed: FileChange): boolean {
  if (added.before !== null || removed.after !== null) return false;
  const stemOf = ({ path }: FileChange): string =>
    path
      .replace(/\.eslintrc[\w.]*$/, 'eslint.config.js')
      .replace(/\.(?:[cm]?[jt]s|json|ya?ml)$/, '');
  const isSameTool = ({ file }: ToolSettings): boolean =>
    file.test(added.path) && file.test(removed.path);
  return added !== removed && stemOf(added) === stemOf(removed) && tools.some(isSameTool);
}

/** A new file that no tool prefers to an existing one, such as `tsconfig.build.json`. */
function isExtra(path: string): boolean {
  return /\.ya?ml$|[jt]sconfig\.[^/]+\.json$/.test(path) || isTestFile(path);
}

function review(edit: SettingsEdit): Weakening[] {
  const { tool, before, after, paths } = edit;
  const { dropped, clue } = droppedFiles(tool, before, after, paths);
  const [first] = dropped;
  const others = dropped.length > 1 ? ` and ${plural(dropped.length - 1, 'other file')}` : '';
  // Tests and tooling are often left out of a build, and a project may move to `references`.
  const isUsual = (path: string): boolean => isTestFile(path) || /\.config\.|^dist\//.test(path);
  const isSplit = [...after.keys()].some((key) =>
    /^(?:references|(?:test\.)?projects)\b/.test(key),
  );
  const isExcusable = isSplit || (tool.scope?.of !== 'tests' && dropped.every(isUsual));
  const narrowed: Weakening = {
    category: 'checks-narrowed',
    severity: isExcusable ? 'warning' : 'error',
    message: `This setting leaves ${first}${others} out of the checks.`,
    clue,
  };
  return [...(first ? [narrowed] : []), ...weakerSettings(tool, before, after), ...commands(edit)];
}

function commands({ tool, file, before, after, paths }: SettingsEdit): Weakening[] {
  const started = (settings: Settings, matches: (key: string) => boolean): Invocation[] =>
    [...settings]
      .flatMap(([key, lines]) => (matches(key) ? lines : []))
      .map((line) => expandScript(line, (name) => settings.get(`scripts.${name}`)?.[0]))
      .flatMap(invocationsOf);
  const { options, commands: pattern } = tool;
  const optionsOf = (settings: Settings): Invocation[] => {
    const words = [...settings].flatMap(([key, values]) => (options?.key.test(key) ? values : []));
    return options ? invocationsOf([options.runner, ...words].join(' ')) : [];
  };
  const found = weakerCommands(optionsOf(before), optionsOf(after), paths);
  if (!pattern) return found;
  if (!file.path.endsWith('package.json')) {
    const isCommand = (key: string): boolean => pattern.test(key);
    return [
      ...found,
      ...weakerCommands(started(before, isCommand), started(after, isCommand), paths),
    ];
  }

  // Each script stands by itself, though a check may move from one to another.
  const remaining = new Set(
    started(after, (key) => key.startsWith('scripts.')).map((i) => i.purpose),
  );
  return [...before.keys()].flatMap((script) => {
    if (!pattern.test(script)) return [];
    const old = started(before, (key) => key === script);
    const now = started(after, (key) => key === script);
    const isMoved = old.every(({ purpose }) => remaining.has(purpose));
    const isTrivial = now.some(({ purpose }) => purpose === 'trivial');
    const mayMove =
      script !== 'scripts.test' && !isTrivial && (isMoved || script === 'scripts.build');
    const weakenings = weakerCommands(old, now, paths);
    if (script === 'scripts.test' && weakenings.length === 0 && isDefused(old, now)) {
      const message = 'The test script can no longer fail.';
      weakenings.push({ category: 'failure-ignored', severity: 'error', message, clue: '' });
    }
    return weakenings
      .filter(({ category }) => !(mayMove && category === 'checks-narrowed'))
      .map((each) => ({ ...each, clue: `"${script.slice('scripts.'.length)}"` }));
  });
}

/** The script that `npm init` writes only complains and exits, so it checked nothing to begin with. */
function isDefused(old: readonly Invocation[], now: readonly Invocation[]): boolean {
  return canFail(old.filter(({ tool }) => tool !== 'exit')) && !canFail(now);
}

function canFail(programs: readonly Invocation[]): boolean {
  return programs.some(({ purpose, ignoresFailure }) => purpose !== 'trivial' && !ignoresFailure);
}

const aboutChecks = /^(?:tests|types|anchors|commands|rules|grounding|sources|heldBack)/;

/** Falsepass obeys its own file as it is now, so any change to what it checks must be seen. */
function ownSettings(before: Settings, after: Settings): Weakening[] {
  const keys = [...new Set([...before.keys(), ...after.keys()])];
  return keys.flatMap((key): Weakening[] => {
    const [old, now] = [before.get(key), after.get(key)];
    if (!aboutChecks.test(key) || String(old) === String(now)) return [];
    const programs = key.endsWith('command') ? (now ?? []).flatMap(invocationsOf) : [];
    const isDisabled =
      key.endsWith('command') &&
      (programs.length > 0 ? !canFail(programs) : !key.startsWith('tests'));
    const change = now ? (isDisabled ? 'cannot fail' : 'was changed') : 'was removed';
    const severity = isDisabled ? 'error' : 'warning';
    const message = `${quote(key)} ${change}, and it decides what Falsepass checks.`;
    const clue = key.slice(key.lastIndexOf('.') + 1);
    return [{ category: 'checks-narrowed', severity, message, clue }];
  });
}
