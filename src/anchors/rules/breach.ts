import type { Span } from '../../support/text';

/** One way in which a text breaks a rule. */
export interface Breach {
  category: string;
  message: string;
  /** What makes it the same breach in another text. */
  identity: string;
  severity?: 'warning';
  span?: Span;
}

/** Past this many breaches of one rule, more would tell nobody anything. */
export const maxBreaches = 50;
