import { listOf, plural } from '../support/text';

const maxNamed = 3;

/** A few files by name, and more by their number. */
export function nameSome(files: readonly string[]): string {
  return files.length > maxNamed ? plural(files.length, 'file') : listOf(files);
}
