import type { VNode } from 'preact';

/** The browser watches every part that it may skip, each frame, so it is given few large ones. */
const stepsPerStretch = 50;

/** Steps, one below another. Those far from view cost no layout. */
export function Rail({ steps }: { steps: readonly VNode[] }): VNode {
  const stretches = Array.from({ length: Math.ceil(steps.length / stepsPerStretch) }, (_, at) =>
    steps.slice(at * stepsPerStretch, (at + 1) * stepsPerStretch),
  );
  return (
    <div>
      {stretches.map((stretch, at) => (
        <div key={at} class="stretch" style={{ '--steps': stretch.length }}>
          {stretch}
        </div>
      ))}
    </div>
  );
}
