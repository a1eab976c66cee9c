import type { Recorder } from '../reading/recorder';

export interface Reading {
  /** Returns a promise only while it reads a file that the record refers to. */
  add(record: unknown): Promise<void> | void;
  finish?(): Promise<void> | void;
}

export interface Reader {
  /** Appears in `--json` and in traces. */
  id: string;
  name: string;
  /** Whether this record can only come from this format, or from one listed before it. */
  recognises(record: unknown): boolean;
  open(recorder: Recorder, path: string): Reading;
}
