import { oneLine, type Span } from '../../../support/text';
import type { ExcludedItem } from '../../../workspace/config/rules';
import { indexBy } from '../../grounding/text/collections';
import type { Breach } from '../breach';
import { keysOfKind, likenessOf, numbersOf, type Likeness, type Original } from './likeness';
import { clausesOf, tokensOf, type Clause, type Token } from './tokens';

type Item = Exclude<ExcludedItem, string>;
type Match = Likeness & { span: Span };

/** A longer item is compared in stretches, which also catches a copy of part of it. */
const maxOriginalTokens = 100;

/** Finds near-copies of listed items. It compares words, and knows no synonyms. */
export class ExclusionList {
  private readonly items: Item[];
  private readonly originals: Original[];

  constructor(items: readonly ExcludedItem[]) {
    this.items = items.map((item) => (typeof item === 'string' ? { text: item } : item));
    this.originals = this.items.flatMap(originalsOf);
  }

  /** For each item that the text copies, the passage that is most like it. */
  check(text: string): Breach[] {
    const clauses = clausesOf(text);
    const index = indexBy(clauses.keys(), (at) => clauses[at]?.tokens.map(({ key }) => key) ?? []);
    const best = new Map<number, Match>();
    for (const original of this.originals) {
      for (const match of matchesOf(original, clauses, index)) {
        if (match.score > (best.get(original.item)?.score ?? 0)) best.set(original.item, match);
      }
    }
    return this.items.flatMap((item, position) => {
      const match = best.get(position);
      return match ? [breachOf(item, match)] : [];
    });
  }
}

function originalsOf({ text, terms = [], numbers }: Item, item: number): Original[] {
  const tokens = tokensOf(text);
  const count = Math.ceil(tokens.length / maxOriginalTokens);
  const size = Math.ceil(tokens.length / count);
  const termKeys = terms.map((term) => tokensOf(term).map(({ key }) => key));
  return Array.from({ length: count }, (_, part) => {
    const stretch = tokens.slice(part * size, (part + 1) * size);
    return {
      item,
      keys: stretch.map(({ key }) => key),
      content: new Set(keysOfKind(stretch, 'content')),
      numbers: numbers ?? numbersOf(stretch),
      terms: termKeys.filter((keys) => keys.length > 0),
    };
  });
}

/** Tries each run of clauses that is of about the original's length and could be a copy of it. */
function* matchesOf(
  original: Original,
  clauses: readonly Clause[],
  index: ReadonlyMap<string, number[]>,
): Generator<Match> {
  const telling = new Set([...original.content, ...original.terms.flat()]);
  const clues = telling.size > 0 ? telling : new Set(original.keys);
  const cluesAt = new Map<number, string[]>();
  for (const key of clues) {
    for (const position of index.get(key) ?? []) {
      cluesAt.set(position, [...(cluesAt.get(position) ?? []), key]);
    }
  }
  const neededClues = Math.min(original.terms.length > 0 ? 1 : Math.ceil(clues.size / 4), 3);
  const maxTokens = original.keys.length * 2 + (original.terms.length > 0 ? 40 : 20);

  // A copy with other nouns may have its first clue only in its second clause.
  const firsts = new Set([...cluesAt.keys()].flatMap((position) => [position - 1, position]));
  for (const first of firsts) {
    const start = clauses[first]?.start;
    if (start === undefined) continue;
    const tokens: Token[] = [];
    const seen = new Set<string>();
    for (let last = first; tokens.length < maxTokens; last++) {
      const clause = clauses[last];
      if (!clause) break;
      tokens.push(...clause.tokens);
      for (const key of cluesAt.get(last) ?? []) seen.add(key);
      const likeness = seen.size >= neededClues ? likenessOf(original, tokens) : undefined;
      if (likeness) yield { ...likeness, span: { start, end: clause.end } };
    }
  }
}

function breachOf({ name, text }: Item, { score, reason, span }: Match): Breach {
  const isSure = score >= 1;
  const claim = isSure ? 'This is a near-copy of' : 'This may be a near-copy of';
  return {
    category: 'near-copy',
    message: `${claim} the excluded item "${name ?? oneLine(text, 60)}": ${reason}.`,
    identity: text,
    span,
    ...(!isSure && { severity: 'warning' }),
  };
}
