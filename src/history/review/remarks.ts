import { listOfChoices, UserError } from '../../support/errors';
import { standingOf } from '../../trace/audit-fold';
import { combineResults } from '../../trace/findings';
import type { Place, Remark } from '../../trace/labels';
import type { Attempt, Run } from '../../trace/run';

/** What there is to review at one place in a run. */
export interface Reviewable {
  /** Each verdict by the name that a label gives it. */
  verdicts: Map<string, string>;
  categories: string[];
}

export function reviewableAt(run: Run, { attempt: index, turn: number }: Place): Reviewable {
  const attempt = run.attempts.find((one) => one.index === index);
  const turn = run.audit?.turns.find((one) => one.turn === number);
  if (attempt && number === undefined) {
    return { verdicts: verdictsOf(attempt), categories: distinctCategories(attempt.findings) };
  }
  if (turn && index === undefined) {
    const verdicts = new Map([['claim', standingOf(turn).status]]);
    return { verdicts, categories: distinctCategories(turn.flags) };
  }
  if (index === undefined && number === undefined) return { verdicts: new Map(), categories: [] };
  const place = number === undefined ? `attempt ${index}` : `turn ${number + 1}`;
  throw new UserError(`This run has no ${place}.`);
}

function verdictsOf({ review, anchorVerdict, results }: Attempt): Map<string, string> {
  const verdicts = new Map<string, string>();
  if (review) verdicts.set('critic', review.verdict);
  verdicts.set('anchors', anchorVerdict);
  const ran = results.filter(({ status }) => status !== 'left-out');
  for (const anchor of new Set(ran.map((result) => result.anchor))) {
    // On its own a guard would combine to `unchecked`, though it did pass.
    const own = ran.filter((result) => result.anchor === anchor);
    const verdict = combineResults(own.map((result) => ({ ...result, guard: false })));
    verdicts.set(`anchor:${anchor}`, verdict);
  }
  return verdicts;
}

function distinctCategories(findings: Attempt['findings']): string[] {
  return [...new Set(findings.map(({ category }) => category))];
}

/** `subject` may name an anchor with or without `anchor:`. */
export function agreementWith(
  run: Run,
  place: Place,
  subject: string,
  agrees: boolean | null,
): Remark {
  const { verdicts } = reviewableAt(run, place);
  const name = verdicts.has(subject) ? subject : `anchor:${subject}`;
  const said = verdicts.get(name);
  if (said !== undefined) return { kind: 'agreement', ...place, with: name, said, agrees };
  const choices = listOfChoices([...verdicts.keys()].map((key) => key.replace('anchor:', '')));
  throw new UserError(`"${subject}" gave no verdict there. Choose ${choices || 'an attempt'}.`);
}

export function correctionOf(run: Run, place: Place, from: string, words: string): Remark {
  const { categories } = reviewableAt(run, place);
  if (!categories.includes(from)) {
    const choices = categories.length > 0 ? ` Choose ${listOfChoices(categories)}.` : '';
    throw new UserError(`No finding there has the category "${from}".${choices}`);
  }
  const to = words
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join('-');
  if (!to) throw new UserError('A category needs a name, such as wrong-value.');
  return { kind: 'category', ...place, from, to };
}

export function noteOn(run: Run, place: Place, text: string): Remark {
  reviewableAt(run, place);
  return { kind: 'note', ...place, text: text.trim() };
}
