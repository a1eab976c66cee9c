import type { Delta, TraceEvent } from '../src/trace/events';
import type { Offer } from '../src/trace/headline';

/** From the editor to the timeline. */
export type ToTimeline =
  /** Replaces whatever is shown. Sent in answer to `ready`, since a hidden view loses its DOM. */
  | {
      type: 'show-run';
      events: TraceEvent[];
      /** The run is still going. An unfinished run that is not live was interrupted. */
      live: boolean;
      /** The run belongs to this workspace, so its files can be opened and its attempts applied. */
      actionable: boolean;
      /** Warnings about the trace itself, such as that the file has changed since. */
      notices: string[];
    }
  | { type: 'event'; event: TraceEvent }
  | { type: 'delta'; delta: Delta };

/** From the timeline to the editor, which parses it: a page can never name a command to run. */
export type FromTimeline =
  | { type: 'ready' }
  | { type: 'cancel' }
  /** Settles the last claim of an audit by running the real anchors. */
  | { type: 'verify' }
  | { type: 'preview'; attempt: number }
  | { type: 'apply'; attempt: number }
  /** `finding` indexes the attempt's `findings`. */
  | { type: 'reveal'; attempt: number; finding: number }
  | { type: 'repair'; attempt: number; finding: number }
  | { type: 'accept'; attempt: number; finding: number }
  | { type: 'offer'; offer: Exclude<Offer, 'apply'> };

/** What each page receives. A new page adds a line here, in `FromPage` and in `main.tsx`. */
export interface ToPage {
  timeline: ToTimeline;
}

/** What each page sends. Every page begins with `ready`. */
export interface FromPage {
  timeline: FromTimeline;
}

export type PageName = keyof ToPage;
