import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Disclosure } from '../../src/history/review/blind';
import { maxNoteLength, type Ruling } from '../../src/trace/labels';
import { Limited } from '../components/limited';
import { Button } from '../components/toolkit';
import { Verbatim } from '../components/verbatim';
import { Comparison, Side } from '../timeline/comparison';
import { verdictLooks } from '../timeline/looks';
import { Labels } from './controls';
import { useKeys } from './use-keys';

const choices: [Ruling, string][] = [
  ['pass', 'Pass'],
  ['fail', 'Fail'],
  ['unsure', 'Unsure'],
];

export function Question({ answer }: { answer: (ruling: Ruling, note: string) => void }): VNode {
  const note = useRef<HTMLTextAreaElement>(null);
  const rule = (ruling: Ruling): void => answer(ruling, note.current?.value ?? '');
  useKeys({
    p: () => rule('pass'),
    f: () => rule('fail'),
    u: () => rule('unsure'),
    c: () => note.current?.focus(),
  });
  return (
    <>
      <textarea
        ref={note}
        rows={1}
        aria-label="Note"
        placeholder="A note, if you like. Press C to write it, and Escape to leave it."
        maxLength={maxNoteLength}
        onKeyDown={({ key, currentTarget }) => key === 'Escape' && currentTarget.blur()}
      />
      <p class="row">
        {choices.map(([ruling, word]) => (
          <Button key={ruling} onClick={() => rule(ruling)}>
            {word} <kbd>{word[0]}</kbd>
          </Button>
        ))}
        <span class="quiet">Your answer is final. The verdicts appear once you give it.</span>
      </p>
    </>
  );
}

export function Disclosed(props: { disclosure: Disclosure; next: () => void }): VNode {
  const { ruling, critic, anchors, others } = props.disclosure;
  useKeys({ n: props.next });
  return (
    <>
      <div class="stack" role="alert">
        <p>
          <strong>You said {ruling}.</strong>
        </p>
        <Comparison>
          {critic && (
            <Side name="Critic" look={verdictLooks[critic.verdict]}>
              <Verbatim text={critic.reasons.join('\n')} lines={3} prose />
            </Side>
          )}
          <Side name="Anchors" look={verdictLooks[anchors.verdict]}>
            <Limited items={anchors.errors} limit={3} noun="error">
              {(error) => error}
            </Limited>
          </Side>
        </Comparison>
        <Labels labels={others} />
      </div>
      <p>
        <Button primary onClick={props.next}>
          Next <kbd>N</kbd>
        </Button>
      </p>
    </>
  );
}
