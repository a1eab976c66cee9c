import type { Passage } from '../trace/findings';
import type { QuotedClaim, Review } from '../trace/reviews';
import type { Answer } from './answer';

/** Finds a quotation in the whole of the sources, not only in what the critic was shown. */
export type QuoteFinder = (quote: string) => Passage | undefined;

/**
 * A NOT FOUND is the critic's own objection, whatever verdict it went on to give. An invented
 * quotation counts against the critic and leaves its verdict alone, so a bluff shows as a bluff.
 */
export function quotedRuling(answer: Answer, find: QuoteFinder): Omit<Review, 'independence'> {
  const claims = answer.claims.map(({ claim, quote }) => lookUp(claim, quote ?? '', find));
  const missing = claims.filter(({ status }) => status === 'not-found');
  const implied = answer.verdict === 'unknown' && claims.length > 0 ? 'pass' : answer.verdict;
  return {
    verdict: missing.length > 0 ? 'fail' : implied,
    reasons: [...answer.reasons, ...missing.map(({ claim }) => `NOT FOUND: ${claim}`)],
    confidence: answer.confidence,
    claims,
  };
}

function lookUp(claim: string, quote: string, find: QuoteFinder): QuotedClaim {
  const words = quote.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  if (words.length === 0 || words.join(' ') === 'not found') return { claim, status: 'not-found' };
  const passage = find(quote);
  if (passage) return { claim, quote, status: 'found', passage };
  if (quote.includes('NOT FOUND')) return { claim, status: 'not-found' };
  return { claim, quote, status: 'invented' };
}
