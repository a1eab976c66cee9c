import type { Edit } from '../steps';

interface PatchedFile {
  path: string;
  action: string;
  before: string[];
  after: string[];
}

/** The edits in an `apply_patch` envelope or a unified diff. */
export function editsOfPatch(patch: string): Edit[] {
  const files: PatchedFile[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const envelope = /^\*\*\* (Add|Update|Delete) File: (.+)/.exec(line);
    const path = envelope?.[2] ?? /^\+\+\+ (?:b\/)?([^\t]+)/.exec(line)?.[1];
    const file = files.at(-1);
    if (path !== undefined) {
      files.push({ path: path.trim(), action: envelope?.[1] ?? 'Update', before: [], after: [] });
    } else if (file && !line.startsWith('--- ')) {
      if (/^[ -]/.test(line)) file.before.push(line.slice(1));
      if (/^[ +]/.test(line)) file.after.push(line.slice(1));
    }
  }
  return files.map(({ path, action, before, after }) => {
    if (action === 'Delete') return { path, deleted: true };
    if (action === 'Add') return { path, after: after.join('\n'), whole: true };
    return { path, before: before.join('\n'), after: after.join('\n') };
  });
}

/** The edits in SEARCH/REPLACE blocks, as aider, Cline and Roo write them. */
export function editsOfBlocks(path: string, text: string): Edit[] {
  const edits: Edit[] = [];
  let before: string[] = [];
  let after: string[] = [];
  let side: string[] | undefined;
  for (const line of text.split(/\r?\n/)) {
    if (/^[<-]{5,9} SEARCH/.test(line)) {
      [before, after] = [[], []];
      side = before;
    } else if (side === before && /^={5,9}$/.test(line)) {
      side = after;
    } else if (side && /^[>+]{5,9} REPLACE/.test(line)) {
      edits.push({ path, before: before.join('\n'), after: after.join('\n') });
      side = undefined;
    } else if (!/^(?::start_line:|:end_line:|-------$)/.test(line)) {
      side?.push(line);
    }
  }
  return edits.length > 0 ? edits : [{ path }];
}
