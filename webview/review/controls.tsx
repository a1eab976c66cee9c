import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { reviewableAt } from '../../src/history/review/remarks';
import { describeLabel, describeSubject } from '../../src/history/wording';
import { labelOf } from '../../src/support/text';
import { isAt, maxNoteLength, type Label, type Place, type Remark } from '../../src/trace/labels';
import { Disclosure } from '../components/disclosure';
import { Icon } from '../components/icon';
import { Limited } from '../components/limited';
import { useTimeline } from '../timeline/context';
import { Field } from './field';
import { ReviewingContext } from './scope';

/** What reviewers have said about an attempt, a turn or the whole run, and a way to say more. */
export function ReviewControls({ place }: { place: Place }): VNode {
  const { run, live } = useTimeline();
  const { labels, author } = useContext(ReviewingContext);
  const here = labels.filter((label) => label.run === run.header.id && isAt(label, place));
  const isWholeRun = isAt({}, place);
  return (
    <>
      {author && !live && (!isWholeRun || here.length > 0) && (
        <Disclosure
          class="review"
          summary={
            <span>
              Review <kbd aria-hidden>R</kbd>
            </span>
          }
        >
          <ReviewForm
            place={place}
            own={here.filter(({ reviewer }) => reviewer === author.reviewer)}
            remark={author.remark}
          />
        </Disclosure>
      )}
      <Labels labels={here} />
    </>
  );
}

export function Labels({ labels }: { labels: readonly Label[] }): VNode {
  return (
    <Limited items={labels} limit={12} noun="label" class="labels stack tight">
      {(label) => (
        <p class="prose">
          <strong>{label.reviewer}</strong> {describeLabel(label)}
        </p>
      )}
    </Limited>
  );
}

interface FormProps {
  place: Place;
  own: readonly Label[];
  remark: (remark: Remark) => void;
}

function ReviewForm({ place, own, remark }: FormProps): VNode {
  const { verdicts, categories } = reviewableAt(useTimeline().run, place);
  const agreements = own.filter((label) => label.kind === 'agreement');
  const corrections = own.filter((label) => label.kind === 'category');
  return (
    <div class="review-form stack">
      {[...verdicts].map(([subject, said]) => (
        <Stance
          key={subject}
          verdict={`${labelOf(describeSubject(subject))}: ${said}`}
          agrees={agreements.find((label) => label.with === subject)?.agrees ?? null}
          answer={(agrees) => remark({ kind: 'agreement', ...place, with: subject, said, agrees })}
        />
      ))}
      {categories.map((from) => (
        <Field
          key={from}
          label={`Category: ${from}`}
          placeholder="A better one"
          maxLength={100}
          value={corrections.find((label) => label.from === from)?.to ?? ''}
          save={(to) => remark({ kind: 'category', ...place, from, to: to.trim() || from })}
        />
      ))}
      <Field
        label="Note"
        placeholder="Enter saves it"
        maxLength={maxNoteLength}
        value={own.find((label) => label.kind === 'note')?.text ?? ''}
        save={(text) => remark({ kind: 'note', ...place, text })}
      />
    </div>
  );
}

interface StanceProps {
  verdict: string;
  agrees: boolean | null;
  answer: (agrees: boolean | null) => void;
}

/** Pressing the answer that stands takes it back. */
function Stance({ verdict, agrees, answer }: StanceProps): VNode {
  return (
    <div class="review-row" role="group" aria-label={verdict}>
      <span>{verdict}</span>
      <span class="row">
        {[true, false].map((choice) => (
          <button
            key={choice}
            type="button"
            class="toggle"
            aria-pressed={agrees === choice}
            onClick={() => answer(agrees === choice ? null : choice)}
          >
            {agrees === choice && <Icon name="check" />}
            {choice ? 'Agree' : 'Disagree'}
          </button>
        ))}
      </span>
    </div>
  );
}
