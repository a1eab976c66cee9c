import type { VNode } from 'preact';
import { labelOf } from '../../../src/support/text';
import { independenceLevels, type Independence } from '../../../src/trace/reviews';

const meanings: Record<Independence, string> = {
  'same-conversation': 'the model reviews its own work in the conversation that produced it',
  'fresh-call': 'the same model, with no memory of writing it',
  'other-author': 'the same model, told that someone else wrote it',
  'quoted-evidence': 'the critic must quote its support, and each quotation is looked up',
  'other-model': 'a different model from the one that wrote it',
  panel: 'several judges with a rubric, any of whom can fail it',
  deterministic: 'no model is involved',
};

/** How far a check stands from the model whose work it checks. */
export function IndependenceScale({ level }: { level: Independence }): VNode {
  const rank = independenceLevels.indexOf(level) + 1;
  const label = `Independence ${rank} of ${independenceLevels.length}: ${meanings[level]}`;
  return (
    <span class="independence" title={label}>
      {labelOf(level)}
      <span class="scale" role="img" aria-label={label}>
        {independenceLevels.map((step, index) => (
          <span key={step} class={index < rank ? 'reached' : undefined} />
        ))}
      </span>
    </span>
  );
}
