import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Offer } from '../../src/trace/headline';
import { bestAttempt } from '../../src/trace/summary';
import { Status } from '../components/status';
import { Button } from '../components/toolkit';
import { useTimeline } from './context';

const offerLabels: Record<Exclude<Offer, 'apply'>, string> = {
  'retry-with-critique': 'Retry with the critique',
  'write-test': 'Write a test for the task',
  'repair-with-base-tests': 'Repair against the base’s tests',
};

/** The next steps for the run as a whole. */
export function RunActions({ offers }: { offers: readonly Offer[] }): VNode {
  const { run, live, act } = useTimeline();
  const best = bestAttempt(run);
  const attempt = best?.text !== undefined && best.index > 0 ? best.index : undefined;
  const applied = `Attempt ${run.applied} was applied`;
  return (
    <div class="row">
      {run.applied !== undefined && (
        <Status look={{ tone: 'pass', icon: 'check', word: applied }} />
      )}
      {act && live && <CancelButton cancel={() => act({ type: 'cancel' })} />}
      {act && attempt !== undefined && run.applied === undefined && (
        <>
          {offers.includes('apply') && (
            <Button primary onClick={() => act({ type: 'apply', attempt })}>
              Apply attempt {attempt}
            </Button>
          )}
          <Button onClick={() => act({ type: 'preview', attempt })}>
            Preview attempt {attempt}
          </Button>
        </>
      )}
      {act &&
        offers
          .filter((offer) => offer !== 'apply')
          .map((offer) => (
            <Button
              key={offer}
              primary={offer === 'repair-with-base-tests'}
              onClick={() => act({ type: 'offer', offer })}
            >
              {offerLabels[offer]}
            </Button>
          ))}
    </div>
  );
}

function CancelButton({ cancel }: { cancel: () => void }): VNode {
  const [asked, setAsked] = useState(false);
  const ask = (): void => {
    setAsked(true);
    cancel();
  };
  return (
    <Button disabled={asked} onClick={ask}>
      {asked ? 'Cancelling…' : 'Cancel'}
    </Button>
  );
}
