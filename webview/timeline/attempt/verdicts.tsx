import type { VNode } from 'preact';
import { listOf } from '../../../src/support/text';
import { combineResults, panelId } from '../../../src/trace/findings';
import { whyUnchecked } from '../../../src/trace/headline';
import type { Attempt } from '../../../src/trace/run';
import { Comparison, Side, type Banner } from '../comparison';
import { useTimeline } from '../context';
import { anchorsLook, criticLook, verdictLooks } from '../looks';
import { AnchorResults } from './anchor-results';
import { CallProgress } from './calls';
import { FindingView } from './finding';
import { IndependenceScale } from './independence';
import { QuotedClaims } from './quoted-claims';
import { ReviewView } from './review';

/** The self-verdict beside the anchors' verdict. */
export function Verdicts({ attempt }: { attempt: Attempt }): VNode | null {
  const { live } = useTimeline();
  const { review, results, replyFault, text, calls, finishedAt } = attempt;
  if (replyFault && results.length === 0) {
    return (
      <Comparison>
        <Side name="Reply" look={{ ...verdictLooks.fail, word: 'Not usable' }}>
          <FindingView finding={replyFault} />
        </Side>
      </Comparison>
    );
  }
  const critic = criticLook(attempt, live);
  const isModelJudged = results.some(({ anchor }) => anchor === panelId);
  if (text === undefined && results.length === 0 && !critic) return null;
  return (
    <Comparison banner={bannerOf(attempt)} footer={<QuotedClaims claims={review?.claims ?? []} />}>
      {critic && (
        <Side
          name="Critic"
          look={critic}
          aside={review && <IndependenceScale level={review.independence} />}
        >
          {review && <ReviewView review={review} />}
          <CallProgress calls={calls.filter(({ role }) => role === 'critic')} />
        </Side>
      )}
      <Side
        name={isModelJudged ? 'Model-judged' : 'Anchors'}
        look={anchorsLook(attempt, live)}
        aside={review && <IndependenceScale level={isModelJudged ? 'panel' : 'deterministic'} />}
      >
        {replyFault && <FindingView finding={replyFault} />}
        <AnchorResults results={results} attempt={attempt} />
        {results.length === 0 && finishedAt !== undefined && (
          <p class="quiet">{whyUnchecked(results)}</p>
        )}
      </Side>
    </Comparison>
  );
}

function bannerOf({ falsePass, notConfirmed, results }: Attempt): Banner | undefined {
  if (falsePass) {
    const failing = results.filter((result) => combineResults([result]) === 'fail');
    const anchors = listOf([...new Set(failing.map(({ anchor }) => anchor))]);
    const text = `The critic approved this, but it fails ${anchors}.`;
    return { tone: 'fail', title: 'False pass', text };
  }
  if (!notConfirmed) return undefined;
  const text = 'The critic objects and the anchors pass. Either may have missed something.';
  return { tone: 'caution', title: 'Not confirmed', text };
}
