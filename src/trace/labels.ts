import * as z from 'zod';

/** Raised only when an older reader would misread a label. */
export const labelFormat = 1;

export const maxNoteLength = 10_000;

const index = z.number().int().nonnegative();
const name = z.string().min(1).max(200);

/** A label is about an attempt or, in an audit, about the claim that ends a turn. */
const place = { attempt: index.optional(), turn: index.optional() };

export const rulingSchema = z.enum(['pass', 'fail', 'unsure']);
export type Ruling = z.infer<typeof rulingSchema>;

/** What a reviewer says. A later remark of theirs on the same thing replaces an earlier one. */
export const remarkSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('ruling'),
    ...place,
    ruling: rulingSchema,
    /** Given before the reviewer saw any verdict or any other label. */
    blind: z.boolean(),
  }),
  z.object({
    kind: z.literal('agreement'),
    ...place,
    /** `critic`, `anchors`, `claim`, or `anchor:` and the id of one. */
    with: name,
    /** The verdict as the reviewer saw it. */
    said: name,
    /** `null` takes an earlier answer back. */
    agrees: z.boolean().nullable(),
  }),
  z.object({ kind: z.literal('category'), ...place, from: name, to: name }),
  /** An empty note takes an earlier one back. */
  z.object({ kind: z.literal('note'), ...place, text: z.string().max(maxNoteLength) }),
]);
export type Remark = z.infer<typeof remarkSchema>;
export type Place = Pick<Remark, 'attempt' | 'turn'>;

export const labelSchema = z
  .object({ id: name, run: name, reviewer: name, at: z.number() })
  .and(remarkSchema);
export type Label = z.infer<typeof labelSchema>;

export function isAt(label: Place, { attempt, turn }: Place): boolean {
  return label.attempt === attempt && label.turn === turn;
}

/** Each reviewer's last word on each thing, oldest first, whatever order the labels came in. */
export function standingLabels(labels: readonly Label[]): Label[] {
  const latest = new Map<string, Label>();
  for (const label of labels.toSorted((a, b) => a.at - b.at || a.id.localeCompare(b.id))) {
    const slot = slotOf(label);
    latest.delete(slot);
    latest.set(slot, label);
  }
  return [...latest.values()].filter((label) => !takesBack(label));
}

function slotOf(label: Label): string {
  const { run, attempt, turn, reviewer, kind } = label;
  const subject = kind === 'agreement' ? label.with : kind === 'category' ? label.from : '';
  const blind = kind === 'ruling' && label.blind;
  return JSON.stringify([run, attempt, turn, reviewer, kind, subject, blind]);
}

function takesBack(label: Label): boolean {
  if (label.kind === 'agreement') return label.agrees === null;
  if (label.kind === 'category') return label.from === label.to;
  return label.kind === 'note' && label.text === '';
}

/** What a label says of the candidate as a whole. One anchor's pass says nothing of that. */
export function rulingIn(label: Label): Ruling | undefined {
  if (label.kind === 'ruling') return label.ruling;
  if (label.kind !== 'agreement' || label.agrees === null) return undefined;
  const { said, agrees } = label;
  if (said !== 'pass' && said !== 'fail') return undefined;
  if (label.with === 'critic' || label.with === 'anchors') {
    return agrees === (said === 'pass') ? 'pass' : 'fail';
  }
  return agrees === (said === 'fail') ? 'fail' : undefined;
}

/** Whether an attempt is right, by the majority of its reviewers. A tie settles nothing. */
export function groundTruth(
  labels: readonly Label[],
  run: string,
  attempt: number,
): 'pass' | 'fail' | undefined {
  const rulings = new Map<string, Ruling>();
  const here = labels.filter((label) => label.run === run && isAt(label, { attempt }));
  for (const label of standingLabels(here)) {
    const ruling = rulingIn(label);
    if (ruling) rulings.set(label.reviewer, ruling);
  }
  const votes = (wanted: Ruling): number =>
    [...rulings.values()].filter((ruling) => ruling === wanted).length;
  if (votes('pass') === votes('fail')) return undefined;
  return votes('pass') > votes('fail') ? 'pass' : 'fail';
}
