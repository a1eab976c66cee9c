import { extractText, getDocumentProxy } from 'unpdf';
import { messageOf, UserError } from '../../../support/errors';
import type { Reader } from '../source';

/** A scanned page may still carry a page number or a stamp as text. */
const fewestCharacters = 12;

async function pagesOf(bytes: Buffer): Promise<string[]> {
  // The library's warnings would go to standard output, which may have to be JSON alone.
  const document = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  try {
    return (await extractText(document)).text;
  } finally {
    await document.destroy();
  }
}

export const read: Reader = async (bytes, name) => {
  let pages: string[];
  try {
    pages = await pagesOf(bytes);
  } catch (cause) {
    const isLocked = cause instanceof Error && cause.name === 'PasswordException';
    if (isLocked) return { text: '', unreadable: 'is protected by a password' };
    throw new UserError(`${name} cannot be read as a PDF: ${messageOf(cause)}`, { cause });
  }
  const withText = pages.filter((page) => page.trim().length >= fewestCharacters);
  // Words that were split at the end of a line are joined again.
  const text = withText.join('\n\n').replace(/(?<=[a-z])-\n(?=[a-z])/g, '');
  if (withText.length > pages.length / 2) return { text };
  const where =
    withText.length === 0
      ? ''
      : ` on ${pages.length - withText.length} of its ${pages.length} pages`;
  return { text, unreadable: `has no text${where}, so it is probably a scan; run OCR on it first` };
};
