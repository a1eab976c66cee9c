import type { VNode } from 'preact';
import { plural } from '../../../src/support/text';
import type { QuotedClaim } from '../../../src/trace/reviews';
import { Disclosure } from '../../components/disclosure';
import { dotted } from '../../components/format';
import { Limited } from '../../components/limited';
import { Marked, Tag, type Look } from '../../components/status';
import { PassageView } from './finding';

/** The gravest first, which is the order that claims are listed in. */
const looks: Record<QuotedClaim['status'], Look> = {
  invented: { tone: 'fail', icon: 'fail', word: 'Invented quotation' },
  'not-found': { tone: 'caution', icon: 'unknown', word: 'Not found' },
  found: { tone: 'quiet', icon: 'check', word: 'Quoted' },
};

/** The critic's quote-or-NOT-FOUND answers, which reach claims that no anchor can check. */
export function QuotedClaims({ claims }: { claims: readonly QuotedClaim[] }): VNode | null {
  if (claims.length === 0) return null;
  const having = (status: string): QuotedClaim[] => claims.filter((one) => one.status === status);
  const found = having('found').length;
  const invented = having('invented').length;
  const summary = (
    <span>
      <strong>What the anchors cannot see</strong>{' '}
      <span class="quiet">
        {dotted(
          `the critic quoted a source for ${found} of ${plural(claims.length, 'claim')}`,
          invented > 0 && plural(invented, 'invented quotation'),
        )}
      </span>
    </span>
  );
  return (
    <Disclosure class="card-footer" summary={summary} open={found < claims.length}>
      <Limited items={Object.keys(looks).flatMap(having)} limit={5} noun="claim">
        {(claim) => <ClaimView claim={claim} />}
      </Limited>
    </Disclosure>
  );
}

function ClaimView({ claim: { claim, status, quote, passage } }: { claim: QuotedClaim }): VNode {
  const look = looks[status];
  return (
    <Marked look={look}>
      <p>
        {claim} {status !== 'found' && <Tag tone={look.tone}>{look.word}</Tag>}
      </p>
      {status === 'invented' && (
        <p class="quiet">
          The critic quoted <q>{quote}</q>, which is in none of the sources.
        </p>
      )}
      {passage ? (
        <PassageView passage={passage} stress={quote} />
      ) : (
        status === 'found' && quote && <q class="quiet">{quote}</q>
      )}
    </Marked>
  );
}
