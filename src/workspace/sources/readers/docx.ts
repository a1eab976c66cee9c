import { strFromU8, unzipSync, type Unzipped } from 'fflate';
import { Parser } from 'htmlparser2';
import { UserError } from '../../../support/errors';
import type { Reader } from '../source';

const wanted =
  /^word\/(?:(?:document\d*|footnotes|endnotes|header\d*|footer\d*)\.xml|_rels\/document\d*\.xml\.rels)$/;
const maxUnpackedBytes = 256 * 2 ** 20;
const marks: Record<string, string> = {
  'w:tab': ' ',
  'w:br': ' ',
  'w:noBreakHyphen': '-',
  'w:tc': '| ',
};

export const read: Reader = (bytes, name) => {
  const parts = Object.entries(unpack(bytes, name)).sort(([a], [b]) =>
    a.replace('_', '~').localeCompare(b.replace('_', '~')),
  );
  if (!parts.some(([path]) => path.startsWith('word/document'))) throw notWord(name);
  return Promise.resolve({
    text: parts
      .map(([, xml]) => textOf(strFromU8(xml)))
      .join('')
      .trim(),
  });
};

function notWord(name: string, cause?: unknown): UserError {
  return new UserError(`${name} is not a Word document, or is damaged or has a password.`, {
    cause,
  });
}

function unpack(bytes: Buffer, name: string): Unzipped {
  let total = 0;
  try {
    return unzipSync(bytes, {
      filter(file) {
        if (!wanted.test(file.name)) return false;
        total += file.originalSize;
        if (total > maxUnpackedBytes) throw new UserError(`${name} holds over 256 MB of text.`);
        return true;
      },
    });
  } catch (cause) {
    throw cause instanceof UserError ? cause : notWord(name, cause);
  }
}

/** Deleted text and field codes are in other elements than `w:t`, so they are left out. */
function textOf(xml: string): string {
  let text = '';
  let isInText = false;
  let cellDepth = 0;
  const parser = new Parser(
    {
      onopentag(tag, { TargetMode: mode, Target: target }) {
        isInText = tag === 'w:t';
        if (tag === 'w:tc') cellDepth++;
        if (tag.startsWith('w:')) text += marks[tag] ?? '';
        if (mode === 'External') text += `${target}\n\n`;
      },
      ontext(piece) {
        if (isInText) text += piece;
      },
      onclosetag(tag) {
        isInText = false;
        if (tag === 'w:tc') cellDepth--;
        if (tag === 'w:p') text += cellDepth > 0 ? ' ' : '\n\n';
        if (tag === 'w:tr') text += '\n\n';
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
  return text;
}
