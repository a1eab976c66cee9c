import type { TraceEvent } from '../trace/events';
import type { AnchorResult } from '../trace/findings';
import type { Label } from '../trace/labels';
import type { Run } from '../trace/run';

/** What an export is made from. */
export interface Shared {
  run: Run;
  events: TraceEvent[];
  labels: Label[];
  /** What the anchors say of the user's files as they stand. */
  standing: AnchorResult[];
}

interface Format {
  label: string;
  purpose: string;
  extension: string;
  render: (shared: Shared) => Promise<string>;
}

export const formats = {
  html: {
    label: 'HTML',
    purpose: 'the timeline as one file that works offline',
    extension: 'html',
    render: async (shared) => (await import('./html')).htmlOf(shared),
  },
  markdown: {
    label: 'Markdown',
    purpose: 'a comment for a pull request',
    extension: 'md',
    render: async ({ run }) => (await import('./markdown')).markdownOf(run),
  },
  jsonl: {
    label: 'Trace',
    purpose: 'the trace with its labels, for another reviewer to import',
    extension: 'jsonl',
    render: async ({ events, labels }) =>
      (await import('../history/labelled-trace')).formatLabelledTrace(events, labels),
  },
  otlp: {
    label: 'OTLP',
    purpose: 'OpenTelemetry spans, as JSON',
    extension: 'otlp.json',
    render: async ({ run }) => (await import('./otlp')).otlpOf(run),
  },
  sarif: {
    label: 'SARIF',
    purpose: 'the findings, for code scanning',
    extension: 'sarif',
    render: async (shared) => (await import('./sarif')).sarifOf(shared),
  },
  junit: {
    label: 'JUnit XML',
    purpose: 'the findings, as a test report',
    extension: 'xml',
    render: async (shared) => (await import('./junit')).junitOf(shared),
  },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof formats;

export const formatNames = Object.keys(formats) as FormatName[];
