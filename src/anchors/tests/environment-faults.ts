import { posix } from 'node:path';
import { oneLine } from '../../support/text';
import type { Files } from '../../testing/discovery/ecosystem';
import { categoryOf, causeOf } from '../../testing/failures';
import { textOf, titleOf, withEndOf, type RunResult, type TestRun } from '../../testing/results';
import type { TargetLoading } from './loading';

const missingName =
  /(?:Cannot find (?:module|package)|No module named|Failed to resolve import|Failed to load url) ['"]?([^\s'"]+)/;
const unreadyTool =
  /Unknown file extension "\.[cm]?tsx?"|missing go\.sum entry|dial tcp|failed to (?:download|get|select a version)|no matching package named|linker `\w+` not found|The test database exists already/;
const manifests = ['package.json', 'pyproject.toml', 'requirements.txt', 'setup.py', 'setup.cfg'];

interface FailureContext {
  whole: TestRun;
  files: Files;
  targets: readonly string[];
  loading: TargetLoading;
  /** Any file may be changed, so whatever the code throws may be cured. */
  repairsAll?: boolean;
  /** The changes under check did not bring the failure about. */
  predatesChanges: boolean;
}

/** If no change to the targets could cure this old failure, the sentence that says why. */
export async function environmentFault(
  failure: RunResult,
  context: FailureContext,
): Promise<string | undefined> {
  const { whole, targets, loading } = context;
  const category = categoryOf(failure);
  const output = failure.mishap && failure.detail;
  const reason = withEndOf(
    output,
    `${titleOf(failure)} cannot run here: ${oneLine(causeOf(failure), 200)}`,
  );
  if (unreadyTool.test(textOf(failure)) || isBrokenTool(failure)) return reason;
  if (category === 'missing-module')
    return (await isUninstalled(failure, context)) ? reason : undefined;
  if (failure.mishap !== 'crash' && failure.mishap !== 'timeout') return undefined;
  if (targets.length === 0 && !['command-failed', 'exception', 'timeout'].includes(category))
    return undefined;
  if (context.repairsAll && category === 'exception') return undefined;
  if (await loading.dependsOnTarget(whole, failure)) return undefined;
  return failure.mishap === 'timeout'
    ? withEndOf(
        output,
        `${titleOf(failure)} did not finish in time. If it is only slow, raise tests.timeoutSeconds in falsepass.json.`,
      )
    : reason;
}

/**
 * A step such as a linter threw in its own code, as an old one does on a newer Node. Only the
 * project's frames are kept in a stack, so none is left.
 */
function isBrokenTool({ isBesideTests, detail = '' }: RunResult): boolean {
  const isThrown = /^(?:Type|Reference)Error\b/m.test(detail);
  return isBesideTests === true && isThrown && !/^ +at |^Traceback/m.test(detail);
}

/** Whether what is missing is a dependency, and not a file or a name that a target got wrong. */
async function isUninstalled(
  failure: RunResult,
  { files, targets, predatesChanges }: FailureContext,
): Promise<boolean> {
  const specifier = missingName.exec(textOf(failure))?.[1] ?? '.';
  if (/^[./#~]|^@\/|^\w:|\.[cm]?[jt]sx?$/.test(specifier))
    return specifier.includes('node_modules');
  const name = /^(?:@[^/]+\/)?[^/.]+/.exec(specifier)?.[0] ?? specifier;
  const mentions = async (paths: readonly string[]): Promise<boolean> =>
    (await Promise.all(paths.map((path) => files.read(path)))).some((text) => text.includes(name));
  if (predatesChanges || !(await mentions(targets))) return true;
  const declared = files.paths.filter((path) => manifests.includes(posix.basename(path)));
  const isOwn = targets.some((target) => target.split('/').includes(name));
  return !isOwn && mentions([...declared, 'requirements.txt']);
}
