import type { Report } from '../../src/lab/report/report';
import type { TraceEvent } from '../../src/trace/events';

export interface ToLab {
  type: 'show-report';
  report: Report;
  /** By id. An exported file carries its traces; the editor opens them in the timeline. */
  traces?: Record<string, TraceEvent[]>;
}

export type FromLab = { type: 'ready' } | { type: 'export' } | { type: 'open-trace'; id: string };
