import type { Config } from '../../workspace/config/config';
import { checkLinks } from './check-links';
import { checkQuotes } from './check-quotes';
import type { Checker } from './claims';
import { checkDates } from './dates/check-dates';
import { checkFields } from './fields/check-fields';
import { checkNames } from './names/check-names';
import { checkNumbers } from './numbers/check-numbers';
import type { SourceIndex } from './source-index';
import { checkWording } from './wording/check-wording';

export interface GroundingKind {
  id: string;
  check: Checker;
  /** What it counts, in the singular. Without one it reports faults and vouches for nothing. */
  fact?: string;
  guard?: true;
  /** What it cannot read in other languages. */
  needsEnglish: string;
}

const kinds: readonly GroundingKind[] = [
  { id: 'dates', check: checkDates, fact: 'date', needsEnglish: 'names of months and days' },
  {
    id: 'numbers',
    check: checkNumbers,
    fact: 'number',
    needsEnglish: 'number words, units and qualifiers',
  },
  { id: 'names', check: checkNames, fact: 'name', needsEnglish: 'names' },
  { id: 'quotes', check: checkQuotes, fact: 'quotation', needsEnglish: 'translated quotations' },
  { id: 'fields', check: checkFields, fact: 'field', needsEnglish: 'fields' },
  { id: 'wording', check: checkWording, guard: true, needsEnglish: 'opposites and negations' },
  { id: 'links', check: checkLinks, fact: 'link', guard: true, needsEnglish: '' },
];

/** The anchors that apply to these sources. Links to files need none. */
export function kindsFor({ sources }: SourceIndex, settings: Config['grounding']): GroundingKind[] {
  const off = new Set<string>(settings?.off);
  if (!sources.some(({ fields }) => fields)) off.add('fields');
  return kinds.filter(({ id }) => !off.has(id) && (sources.length > 0 || id === 'links'));
}
