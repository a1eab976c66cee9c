import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import writeFileAtomic from 'write-file-atomic';
import { UserError } from '../../support/errors';
import type { Finding } from '../../trace/findings';
import { configFileName, parseConfig } from '../../workspace/config/config';
import { encodeText, readTextFile, type TextFile } from '../../workspace/text-file';

const newFile: TextFile = { text: '{}\n', encoding: { name: 'utf8', bom: false } };

/** Records in `falsepass.json` that a finding is deliberate. The rest of the file is untouched. */
export async function acceptFinding(
  root: string,
  finding: Pick<Finding, 'fingerprint'> & Partial<Finding>,
  reason: string,
): Promise<void> {
  if (reason.trim() === '') throw new UserError('Give a reason for accepting the change.');
  const path = join(root, configFileName);
  const { text, encoding } = existsSync(path) ? await readTextFile(path) : newFile;
  const { fingerprint, file, message } = finding;
  const accepted = parseConfig(text).acceptedChanges ?? [];
  const index = accepted.findIndex((change) => change.fingerprint === fingerprint);
  const entry = { fingerprint, reason: reason.trim(), file, finding: message };
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length };
  // An index of -1 appends.
  const edits = modify(text, ['acceptedChanges', index], entry, { formattingOptions });
  await writeFileAtomic(path, await encodeText(applyEdits(text, edits), encoding));
}
