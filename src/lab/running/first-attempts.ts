import type { Anchor } from '../../anchors/anchor';
import type { Attempt } from '../../trace/run';
import { kindOf } from '../../workspace/language';
import type { Case } from '../design/cases';
import type { Planted } from '../faults/plant';
import { footingOf } from './plans';
import { recordDraft } from './record-draft';
import type { Session } from './retry-session';
import { score, verdictOf, withScorers } from './scoring';
import { writeDrafts } from './write-drafts';

export interface FirstAttempt {
  attempt: Attempt;
  trace: string;
  planted?: Planted;
}

/** A case's prose is already an attempt at its task. Its code is where the task starts from. */
export function isWrittenByModel({ task, text, path }: Case): boolean {
  return task !== undefined && (text.trim() === '' || kindOf(path) === 'code');
}

export function firstAttempts(session: Session): Promise<FirstAttempt[]> {
  const { subject } = session.place;
  const make = isWrittenByModel(subject) ? written : given;
  const start = kindOf(subject.path) === 'prose' ? '' : subject.text;
  return withScorers(session.place, start, (anchors) => make(session, anchors));
}

async function written(session: Session, anchors: readonly Anchor[]): Promise<FirstAttempt[]> {
  const { place, design, model } = session;
  const request = { items: design.items, start: place.subject.text };
  const id = place.traceId('write', place.name);
  const { texts, fault, writing } = await writeDrafts(place, model, id, request);
  const firsts: FirstAttempt[] = [];
  for (let item = 0; item < design.items; item++) {
    const text = texts[item];
    const found =
      text === undefined ? { replyFault: fault } : { results: await score(place, anchors, text) };
    firsts.push(await record(session, item, text ?? '', { ...found, writing, author: model.name }));
  }
  return firsts;
}

async function given(session: Session, anchors: readonly Anchor[]): Promise<FirstAttempt[]> {
  const { place, faults } = session;
  const { text, author } = place.subject;
  const results = await score(place, anchors, text);
  const firsts = [await record(session, 0, text, { results, author })];
  for (const [index, planted] of (verdictOf(results) === 'pass' ? faults : []).entries()) {
    const found = await score(place, anchors, planted.text);
    // Nothing could say whether a fault that the anchors miss has been repaired.
    if (verdictOf(found) !== 'fail') continue;
    firsts.push(await record(session, index + 1, planted.text, { results: found }, planted));
  }
  return firsts;
}

async function record(
  { place }: Session,
  item: number,
  text: string,
  happenings: Parameters<typeof recordDraft>[2],
  planted?: Planted,
): Promise<FirstAttempt> {
  const id = place.traceId('first', place.name, item);
  const title = `${place.subject.id}: ${planted?.description ?? 'the first attempt'}`;
  const footing = footingOf(place, text, { trace: id, title, planted: planted && true });
  return { attempt: await recordDraft(place, footing, happenings), trace: id, planted };
}
