import type { Anchor } from '../anchors/anchor';
import type { QuoteFinder } from '../critics/quotes';
import type { Critic } from '../critics/review';
import type { Model } from '../models/model';
import type { Bounds, EventOf, RunHeader, Target } from '../trace/events';
import type { Finding, Passage } from '../trace/findings';
import type { Overlay } from '../workspace/overlay';
import type { Strategy } from './strategies';

export const defaultBounds: Bounds = { maxAttempts: 4, maxTokens: 200_000, maxSeconds: 1800 };

/** Everything that a cycle needs, gathered beforehand so that the loop does no I/O of its own. */
export interface Plan {
  header: RunHeader & { target: Target; bounds: Bounds };
  /** The whole file as it stands, which is attempt 0. */
  text: string;
  model: Model;
  /** Opens the generator's system prompt. */
  persona?: string;
  critic?: Critic;
  strategy: Strategy;
  anchors: readonly Anchor[];
  /** The state of the project in which the target has that text. */
  stateWith(text: string): Overlay;
  library: Library;
  /** The lessons that fit a prompt about these findings. */
  lessonsFor?(findings: readonly Finding[]): EventOf<'lessons-used'>['lessons'];
}

/** What a prompt may draw on besides the target. Limits are in characters. */
export interface Library {
  passages(text: string, findings: readonly Finding[], limit: number): Passage[];
  /** The passages without the items on an exclusion list, which a model would copy if shown. */
  allowed(passages: readonly Passage[]): Promise<Passage[]>;
  findQuote: QuoteFinder;
  /** The parts of other files that explain the target and its failures. */
  related(text: string, findings: readonly Finding[], limit: number): Promise<Passage[]>;
}

/** With a task or a critique, passing the anchors as it stands is not enough. */
export function wantsChange(header: RunHeader): boolean {
  return !isBranch(header) && (header.task !== undefined || header.critique !== undefined);
}

/** One arm of an experiment. Its attempt 0 is a first attempt at the task, shared with the others. */
export function isBranch({ origin, parent }: RunHeader): boolean {
  return origin === 'experiment' && parent !== undefined;
}
