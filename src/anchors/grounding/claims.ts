import type { Span } from '../../support/text';
import type { Passage } from '../../trace/findings';

export interface SupportedFact extends Span {
  anchor: string;
  text: string;
  passage: Passage;
  /** How it follows from the passage, where that is not word for word. */
  derivation?: string;
}
