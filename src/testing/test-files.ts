import { posix } from 'node:path';
import { dependencyFolders, toolFolders } from '../workspace/ignored-folders';

const scriptExtension = /\.[cm]?[jt]sx?$/;
const testFolders = new Set(['test', 'tests', '__tests__', 'spec', 'specs', 'e2e']);
const supportFolders = new Set(['testdata', '__mocks__', '__fixtures__', '__snapshots__']);
const foreignFolders = new Set([...toolFolders, ...dependencyFolders]);

const jvmExtension = /\.(?:java|kt|groovy|scala)$/;

/** Maven and Gradle go by the source set, whatever the packages in it are called. */
function isInJvmTests(folders: readonly string[]): boolean {
  const sourceSet = /(?:^|\/)src\/([^/]+)\/(?:java|kotlin|groovy|scala)(?:\/|$)/.exec(
    folders.join('/'),
  )?.[1];
  return sourceSet
    ? /^(?:test|it$)|Test$/.test(sourceSet)
    : folders.some((folder) => testFolders.has(folder));
}

function partsOf(path: string): { name: string; folders: string[] } {
  const folders = path.split(/[/\\]/);
  return { name: folders.pop() ?? '', folders };
}

/** Whether a runner with its default settings would look for tests in the file. */
export function isCollected(path: string): boolean {
  const { name, folders } = partsOf(path);
  if (name.endsWith('.rs')) return true;
  if (jvmExtension.test(name)) {
    return /^Test|(?:Tests?|TestCase|IT|Spec)\.\w+$/.test(name) && isInJvmTests(folders);
  }
  if (name.endsWith('.py')) return /^tests?(?:[_A-Z].*)?\.py$|_test\.py$/.test(name);
  if (name.endsWith('.go')) {
    const isHidden = (part: string): boolean => part === 'testdata' || /^[._]/.test(part);
    return name.endsWith('_test.go') && ![name, ...folders].some(isHidden);
  }
  if (!scriptExtension.test(name)) return false;
  const isNamedAsTest = /(?:^|[._-])(?:test|spec|cy)\.\w+$/.test(name);
  // node:test takes `test-*.js` too, but among sources that is usually code about tests.
  const hasPrefix = /^test[-_]/.test(name) && !folders.some((f) => f === 'src' || f === 'lib');
  return isNamedAsTest || hasPrefix || folders.some((folder) => testFolders.has(folder));
}

export function isSnapshot(path: string): boolean {
  return /\.(?:snap|snapshot|golden|ambr)$|\.approved\.\w+$/.test(path);
}

/** A test, or a file that exists only for tests: a helper, a fixture, a mock, a snapshot or a test of types. */
export function isTestFile(path: string): boolean {
  const { name, folders } = partsOf(path);
  if (jvmExtension.test(name)) return isInJvmTests(folders);
  if (folders.some((folder) => testFolders.has(folder) || supportFolders.has(folder))) return true;
  if (name.endsWith('.rs')) return /(?:^|_)tests?\.rs$/.test(name);
  const isSetup = /^(?:conftest\.py$|(?:vitest|jest|test)[.-]setup\.|setupTests\.)/.test(name);
  const isTypeTest = /\.(?:test|spec)-d\.[cm]?tsx?$/.test(name);
  return (
    isSetup || isTypeTest || isSnapshot(name) || name.endsWith('_test.go') || isCollected(path)
  );
}

/** A test itself, as opposed to what supports one or, in Rust, to code with tests inside. */
export function holdsTests(path: string): boolean {
  return isTestFile(path) && isCollected(path);
}

/** Code that is copied or generated rather than written. */
export function isForeign(path: string): boolean {
  const { name, folders } = partsOf(path);
  return /\.min\.[cm]?js$/.test(name) || folders.some((folder) => foreignFolders.has(folder));
}

/** The name by which other files import this one, and which its test file shares. */
export function moduleNameOf(path: string): string {
  const stem = posix.basename(path).split('.')[0] ?? '';
  if (['index', '__init__', 'mod'].includes(stem)) return posix.basename(posix.dirname(path));
  if (jvmExtension.test(path)) return stem.replace(/(?<=.)Tests?$/, '');
  return stem.replace(/^test_|_test$/, '');
}

const testSettingsName =
  /^(?:(?:vitest|jest)\.(?:config|workspace)\.|\.mocharc\.|\.?pytest\.(?:ini|toml)$|(?:tox\.ini|setup\.cfg|pyproject\.toml)$)/;

/** A file that tells a test runner what to run. */
export function isTestSettings(path: string): boolean {
  return testSettingsName.test(partsOf(path).name);
}

export function isCompilerSettings(path: string): boolean {
  return /^[jt]sconfig.*\.json$/.test(partsOf(path).name);
}
