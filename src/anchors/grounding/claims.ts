import type { Span } from '../../support/text';
import type { Finding, Passage } from '../../trace/findings';
import type { Comparison } from './comparison';

export type Problem = Pick<Finding, 'category' | 'severity' | 'message' | 'fix'>;

/** Something in a text that can be looked up, with what came of looking. */
export interface Claim extends Span {
  /** The same for two spellings of one fact. */
  key: string;
  /** The place in the sources that supports it or, if it has a problem, comes nearest to it. */
  evidence?: Span;
  derivation?: string;
  problem?: Problem;
}

export type Checker = (comparison: Comparison) => Claim[];

export interface SupportedFact extends Span {
  anchor: string;
  /** The same for two spellings of one fact. */
  key: string;
  text: string;
  passage: Passage;
  /** How it follows from the passage, where that is not word for word. */
  derivation?: string;
}

export function error(category: string, message: string, fix?: string): Problem {
  return { category, severity: 'error', message, fix };
}

export function warning(category: string, message: string, fix?: string): Problem {
  return { category, severity: 'warning', message, fix };
}

/** The message for a claim that no source has, with what they have in its place if that is clear. */
export function notFound(claimed: string, instead?: string): string {
  return `"${claimed}" is not in the sources${instead ? `, which say "${instead}"` : ''}.`;
}

/** The message for a claim that the sources have only in another connection. */
export function foundElsewhere(claimed: string, instead: string): string {
  return `The sources have "${claimed}" for something else; here they say "${instead}".`;
}
