import { singleSpaced } from '../../../support/text';
import type { Content, Field } from '../source';

/** Writes structured data as text, one record a line, and notes where each field went. */
export class RecordWriter {
  private text = '';
  private readonly fields: Field[] = [];
  private isLineOpen = false;

  /** `label` is what the line calls the field. */
  add(path: readonly string[], label: string, value: Field['value']): void {
    this.text += this.isLineOpen ? '; ' : '- ';
    this.isLineOpen = true;
    const start = this.text.length;
    const written = singleSpaced(String(value)).trim();
    this.text += label === '' ? written : `${label}: ${written}`;
    this.fields.push({ path, value, start, end: this.text.length });
  }

  endRecord(): void {
    if (this.isLineOpen) this.text += '\n';
    this.isLineOpen = false;
  }

  finish(): Content {
    this.endRecord();
    return { text: this.text, fields: this.fields };
  }
}
