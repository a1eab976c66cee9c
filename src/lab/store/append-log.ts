import { appendFileSync, closeSync, openSync } from 'node:fs';
import { messageOf, UserError } from '../../support/errors';
import { storeFormat } from './records';

/** Nothing more is worth paying for once results cannot be kept. */
export class SaveError extends UserError {}

/** Writes what a `RecordLog` reads, and at once, so that a kill a moment later loses nothing. */
export class AppendLog<Entry extends object> {
  private file?: number;

  constructor(private readonly path: string) {}

  append(entry: Entry): void {
    try {
      this.file ??= openSync(this.path, 'a');
      // A newline first ends any line that a killed writer left unfinished.
      appendFileSync(this.file, `\n${JSON.stringify({ format: storeFormat, ...entry })}`);
    } catch (cause) {
      throw new SaveError(`Cannot save ${this.path}: ${messageOf(cause)}`, { cause });
    }
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
  }
}
