import { hashOf } from '../../support/hash';
import { LineIndex, plural, type Span } from '../../support/text';
import { statusOf, type AnchorResult, type Finding } from '../../trace/findings';
import type { Config } from '../../workspace/config/config';
import type { SupportedFact } from './claims';
import type { SourceIndex } from './source-index';
import { spanIndexAt, splitSentences } from './text/sentences';

export interface CheckOptions {
  document?: { root: string; path: string };
  settings?: Config['grounding'];
}

export interface TextCheck {
  findings: Finding[];
  facts: SupportedFact[];
  results: AnchorResult[];
}

const months =
  'January February March April May June July August September October November December'.split(
    ' ',
  );
const written = String.raw`(?:(?<day>\d\d?) )?(?<month>${months.join('|')}) (?:(?<later>\d\d?), )?(?<year>\d{4})`;
const date = new RegExp(String.raw`\b(?:${written}|(?<iso>\d{4}-\d\d-\d\d))\b`, 'g');

function datesIn(text: string): (Span & { text: string; iso: string })[] {
  return [...text.matchAll(date)].map(({ 0: found, index, groups = {} }) => {
    const parts = [groups.year, months.indexOf(groups.month ?? '') + 1, groups.day ?? groups.later];
    const iso = parts.flatMap((part) => (part ? String(part).padStart(2, '0') : [])).join('-');
    return { start: index, end: index + found.length, text: found, iso: groups.iso ?? iso };
  });
}

export function checkText(text: string, index: SourceIndex, options: CheckOptions = {}): TextCheck {
  const known = index.sources.flatMap((source) => {
    const sentences = splitSentences(source.text);
    return datesIn(source.text).map((found) => {
      const sentence = sentences[spanIndexAt(sentences, found.start)] ?? found;
      const passage = {
        source: source.name,
        text: source.text.slice(sentence.start, sentence.end),
      };
      return { ...found, passage };
    });
  });
  const lines = new LineIndex(text);
  const findings: Finding[] = [];
  const facts: SupportedFact[] = [];
  for (const { iso, ...claim } of datesIn(text)) {
    const support = known.find((each) => each.iso.startsWith(iso));
    const only = known.length === 1 ? known[0] : undefined;
    if (support) facts.push({ anchor: 'dates', ...claim, passage: support.passage });
    else {
      findings.push({
        anchor: 'dates',
        category: 'unsupported-date',
        severity: 'error',
        message: `"${claim.text}" is not in the sources.`,
        file: options.document?.path,
        start: claim.start,
        end: claim.end,
        line: lines.lineAt(claim.start),
        fingerprint: hashOf('dates', iso),
        passage: only?.passage,
        fix: only?.text,
      });
    }
  }
  const summary = `Checked ${plural(facts.length + findings.length, 'date')}.`;
  return {
    findings,
    facts,
    results: [{ anchor: 'dates', status: statusOf(findings), summary, findings }],
  };
}
