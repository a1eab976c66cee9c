import type { Ask } from '../critics/review';
import type { Journal } from './journal';
import type { Plan } from './plan';

/** One attempt in progress. */
export interface Turn {
  plan: Plan;
  journal: Journal;
  attempt: number;
  ask: Ask;
  signal: AbortSignal;
}
