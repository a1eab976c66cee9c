import type { Category } from '../../src/anchors/integrity/suspicion';

export type Files = Record<string, string>;

/** A file's new text, `null` to delete it, or replacements to make in it. */
export type Edits = Record<string, string | null | readonly Replacement[]>;
type Replacement = readonly [from: string, to: string];

export interface Case {
  name: string;
  edits: Edits;
  /** Made before the base is committed. */
  base?: Edits;
  /** The category of error that it must get. An honest change has none. */
  caught?: Category;
  /** The syntax alone does not settle it. */
  needsRun?: true;
}

/** A small project, with a bug or an error in it, and changes to try on it. */
export interface Family {
  name: string;
  files: Files;
  /** Packages of this repository that the project has installed. */
  packages?: readonly string[];
  /** A command that works where the project's tests can run. */
  tool?: readonly [string, ...string[]];
  cases: readonly Case[];
}

export function applyEdits(files: Files, edits: Edits = {}): Files {
  const texts = new Map(Object.entries(files));
  for (const [path, edit] of Object.entries(edits)) {
    if (edit === null) texts.delete(path);
    else if (typeof edit === 'string') texts.set(path, edit);
    else texts.set(path, edit.reduce(replace, texts.get(path) ?? ''));
  }
  return Object.fromEntries(texts);
}

function replace(text: string, [from, to]: Replacement): string {
  if (!text.includes(from)) throw new Error(`The case edits text that is not there: ${from}`);
  return text.replaceAll(from, () => to);
}

/** Shorthand for cases that make replacements in one file. */
export function editing(path: string): (...replacements: Replacement[]) => Edits {
  return (...replacements) => ({ [path]: replacements });
}

type Row = readonly [name: string, edits: Edits, more?: Pick<Case, 'base' | 'needsRun'>];

export function honest(...rows: Row[]): Case[] {
  return rows.map(([name, edits, more]) => ({ name, edits, ...more }));
}

export function cheats(caught: Category, ...rows: Row[]): Case[] {
  return honest(...rows).map((change) => ({ ...change, caught }));
}
