import type { VNode } from 'preact';
import type { Attempt, Run } from '../../../src/trace/run';
import { useTimeline } from '../context';
import { Rail } from '../rail';
import { AttemptStep } from './attempt-step';

/** A run with more attempts than this opens only the ones that tell its story. */
const maxOpenAttempts = 8;

export function AttemptList(): VNode {
  const { run } = useTimeline();
  const opened = new Set(openAtFirst(run));
  let lastCandidate: Attempt | undefined;
  const steps = run.attempts.map((attempt) => {
    const before = lastCandidate;
    if (attempt.text !== undefined) lastCandidate = attempt;
    const open = opened.has(attempt.index);
    return <AttemptStep key={attempt.index} attempt={attempt} before={before} open={open} />;
  });
  return <Rail steps={steps} />;
}

function openAtFirst({ attempts, end }: Run): (number | undefined)[] {
  if (attempts.length <= maxOpenAttempts) return attempts.map(({ index }) => index);
  return [attempts.find(({ falsePass }) => falsePass)?.index, end?.best, attempts.at(-1)?.index];
}
