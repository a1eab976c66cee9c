import { execa } from 'execa';
import type { Finding } from '../../src/trace/findings';
import { loadBase } from '../../src/workspace/git';
import { inFolder } from '../folder';
import { findingsSince } from './judge';

export interface Flagged {
  commit: string;
  findings: Finding[];
}

/** Holds each of a repository's last commits to its parent, by syntax alone, in a clone. */
export function auditHistory(repository: string, count: number): Promise<Flagged[]> {
  return inFolder({}, async (clone) => {
    const git = async (...args: string[]): Promise<string> =>
      (await execa('git', args, { cwd: clone })).stdout;
    await git('clone', '--quiet', '--shared', repository, '.');
    const log = await git(
      'log',
      `-${count}`,
      '--min-parents=1',
      '--max-parents=1',
      '--format=%h %s',
    );
    const commits: Flagged[] = [];
    for (const commit of log.split('\n').filter(Boolean)) {
      const revision = commit.slice(0, commit.indexOf(' '));
      await git('checkout', '--quiet', '--force', revision);
      const { files } = await loadBase(clone, `${revision}^`);
      commits.push({ commit, findings: await findingsSince(clone, files, false) });
    }
    return commits;
  });
}
