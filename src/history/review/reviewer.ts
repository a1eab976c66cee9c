import { userInfo } from 'node:os';
import { execa } from 'execa';

/** The name on a person's labels: the one they give, or else the one on their commits. */
export async function reviewerName(root: string, given?: string): Promise<string> {
  const chosen = given?.trim() || process.env.FALSEPASS_REVIEWER?.trim();
  if (chosen) return chosen;
  const { stdout, failed } = await execa('git', ['config', 'user.name'], {
    cwd: root,
    reject: false,
  });
  return (!failed && stdout.trim()) || userInfo().username;
}
