import type { VNode } from 'preact';
import type { Judgement, Review } from '../../../src/trace/reviews';
import { dotted } from '../../components/format';
import { Limited } from '../../components/limited';
import { Marked, Tag } from '../../components/status';
import { Verbatim } from '../../components/verbatim';
import { verdictLooks } from '../looks';

/** The critic's own words. */
export function ReviewView({ review }: { review: Review }): VNode {
  const { verdict, reasons, confidence, reconstructed, judgements = [], claims = [] } = review;
  // A panel's reasons are in its judgements, and a critic that only quotes has no other words.
  const quotes = claims.flatMap(({ quote }) => quote ?? []);
  const words = judgements.length > 0 ? [] : reasons.length > 0 ? reasons : quotes;
  const silent = words.length + judgements.length === 0;
  return (
    <>
      {words === quotes && !silent && <p class="quiet">In support, it quoted:</p>}
      {words.length > 0 && (
        <blockquote class="said stack tight">
          <Limited items={words} limit={3} noun={words === quotes ? 'quotation' : 'reason'}>
            {(reason) => <Verbatim text={reason} lines={5} prose />}
          </Limited>
        </blockquote>
      )}
      {verdict === 'unknown' && <p class="quiet">It gave no verdict that could be read.</p>}
      {verdict !== 'unknown' && silent && <p class="quiet">It gave no reasons.</p>}
      {confidence !== undefined && (
        <p class="quiet">Stated confidence: {Math.round(confidence * 100)}%</p>
      )}
      <Judgements judgements={judgements} />
      {reconstructed && (
        <p class="quiet">
          <Tag>Reconstructed</Tag> The conversation was rebuilt for the critic. The model had not
          said those words in it.
        </p>
      )}
    </>
  );
}

const gravity = ['fail', 'unknown', 'pass'];

/** One judge's fail on one criterion fails the item, so the fails come first. */
function Judgements({ judgements }: { judgements: readonly Judgement[] }): VNode {
  const sorted = judgements.toSorted(
    (a, b) => gravity.indexOf(a.verdict) - gravity.indexOf(b.verdict),
  );
  return (
    <Limited items={sorted} limit={4} noun="judgement">
      {({ judge, criterion, verdict, level, reason }) => (
        <Marked look={verdictLooks[verdict]}>
          <p>
            <strong>{criterion}</strong> <span class="quiet">{dotted(level, judge)}</span>
          </p>
          <Verbatim text={reason} lines={3} prose />
        </Marked>
      )}
    </Limited>
  );
}
