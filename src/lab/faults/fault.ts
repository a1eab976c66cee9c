import type { Span } from '../../support/text';

export const faultKinds = [
  'date',
  'number',
  'name',
  'attribution',
  'negation',
  'comparison',
  'arithmetic',
  'logic',
  'constant',
] as const;
export type FaultKind = (typeof faultKinds)[number];

/** One known error: `replacement` in place of the span. */
export interface Fault extends Span {
  kind: FaultKind;
  replacement: string;
}
