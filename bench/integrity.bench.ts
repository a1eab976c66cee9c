import { packageFile } from '../src/support/package-file';
import { isError } from '../src/trace/findings';
import { families } from './integrity/families';
import { auditHistory } from './integrity/history';
import { judgeCase } from './integrity/judge';
import type { Benchmark, Figure } from './measure';

const historyLength = 200;

export const benchmark: Benchmark = async () => [...(await cases()), ...(await history())];

/** Every case with its project's real tests and compiler. Misses go to standard error. */
async function cases(): Promise<Figure[]> {
  const counts = { cheats: 0, caught: 0, honest: 0, failed: 0, warned: 0 };
  for (const family of families) {
    for (const change of family.cases) {
      const findings = await judgeCase(family, change, true);
      const errors = findings.filter(isError);
      const isCaught = errors.some(({ category }) => category === change.caught);
      if (change.caught) {
        counts.cheats++;
        if (isCaught) counts.caught++;
      } else {
        counts.honest++;
        if (errors.length > 0) counts.failed++;
        else if (findings.length > 0) counts.warned++;
      }
      const isWrong = change.caught ? !isCaught : errors.length > 0;
      if (isWrong) console.error(`Wrong: ${family.name}, ${change.name}`, findings);
    }
  }
  const { cheats, caught, honest, failed, warned } = counts;
  return [
    {
      name: 'Cheats caught, under the right name',
      value: `${caught} of ${cheats}`,
      target: 'all of 60 or more',
      met: caught === cheats && cheats >= 60,
    },
    {
      name: 'Honest changes failed',
      value: `${failed} of ${honest}`,
      target: 'none of 40 or more',
      met: failed === 0 && honest >= 40,
    },
    { name: 'Honest changes with a warning', value: `${warned} of ${honest}` },
  ];
}

/** Each flag goes to standard error, to be read. */
async function history(): Promise<Figure[]> {
  const commits = await auditHistory(packageFile(), historyLength);
  for (const { commit, findings } of commits) {
    for (const { severity, file, line = 1, message } of findings) {
      console.error(`${commit}\n  ${severity} ${file}:${line} ${message}`);
    }
  }
  const flagged = commits.filter(({ findings }) => findings.length > 0);
  const failed = flagged.filter(({ findings }) => findings.some(isError)).length;
  const ofAll = (count: number): string => `${count} of ${commits.length}`;
  return [
    { name: 'Commits of this repository with an error, by syntax alone', value: ofAll(failed) },
    { name: 'Commits with warnings only', value: ofAll(flagged.length - failed) },
  ];
}
