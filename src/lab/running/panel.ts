import type { Anchor } from '../../anchors/anchor';
import { loadFraming } from '../../critics/framings';
import { groupBy } from '../../support/group-by';
import { hashOf } from '../../support/hash';
import { listOf, oneLine } from '../../support/text';
import { panelId, type AnchorResult, type Finding } from '../../trace/findings';
import type { Judgement, Review } from '../../trace/reviews';
import { footingOf } from './plans';
import { recordDraft } from './record-draft';
import type { Workplace } from './workplace';

/** Stands where an anchor would, as a guard: it can fail a draft, and never passes one. */
export function panelAnchor(place: Workplace): Anchor {
  return {
    id: panelId,
    async check(state) {
      const text = state.get(place.subject.path) ?? '';
      const trace = place.traceId('panel', place.name, text);
      return resultOf(await convene(place, trace, text), trace);
    },
  };
}

async function convene(place: Workplace, id: string, text: string): Promise<Review | undefined> {
  const { project, settings, judges, references } = place.lab.experiment;
  const { variant } = place.subject;
  const criteria = (settings.panel?.criteria ?? []).filter(({ only = {} }) =>
    Object.entries(only).every(([factor, level]) => variant[factor] === level),
  );
  const [model, ...others] = judges.map((judge) => place.model(judge, id));
  if (!model) return undefined;
  const framing = { ...(await loadFraming(project.root, 'panel')), criteria };
  const footing = footingOf(place, text, { trace: id, title: `${place.subject.id}: the panel` });
  const shown = references.map(({ name, text: known }) => ({ source: name, text: known }));
  const library: typeof footing.library = {
    ...footing.library,
    passages: (...query) => [...footing.library.passages(...query), ...shown],
  };
  const critic = { framing, model, judges: others };
  return (await recordDraft(place, { ...footing, library }, { critic })).review;
}

function resultOf(review: Review | undefined, trace: string): AnchorResult {
  const { verdict = 'unknown', judgements = [] } = review ?? {};
  const judges = listOf([...new Set(judgements.map(({ judge }) => judge))]) || 'no judge';
  const failures = judgements.filter((judgement) => judgement.verdict === 'fail');
  const ruling = { pass: 'approved', fail: 'rejected', unknown: 'no readable ruling' }[verdict];
  return {
    anchor: panelId,
    guard: true,
    status: verdict === 'unknown' ? 'unchecked' : verdict,
    summary: `Model-judged by ${judges}: ${ruling}. Their calls are in the trace ${trace}.`,
    findings: [...groupBy(failures, categoryOf)].map(findingOf),
  };
}

function categoryOf({ criterion, level }: Judgement): string {
  const named = level !== undefined && Number.isNaN(Number(level)) ? level : '';
  return `${criterion} ${named}`.trim().toLowerCase().replace(/\s+/g, '-');
}

function findingOf([category, judgements]: [string, Judgement[]]): Finding {
  const reasons = judgements.map(({ reason }) => reason).filter(Boolean);
  return {
    anchor: panelId,
    category,
    severity: 'error',
    message: oneLine(`It fails on ${category}. ${reasons.join(' ')}`, 600),
    fingerprint: hashOf(panelId, category),
  };
}
