import { UserError } from '../support/errors';
import type { Lesson } from './lessons';

const opening = '<!-- falsepass:lessons -->';
const closing = '<!-- /falsepass:lessons -->';

/** An agent's notes file with its marked section brought up to date, and the rest as it was. */
export function withLessons(notes: string, lessons: readonly Lesson[]): string {
  const ending = notes.includes('\r\n') ? '\r\n' : '\n';
  const items = lessons
    .filter(({ status }) => status !== 'provisional')
    // A failure's message must not be able to close the section, or hide what follows it.
    .map(({ text }) => `- ${text.replaceAll('<!--', '&lt;!--')}`);
  const heading = '## Mistakes that keep recurring';
  const section = [opening, '', heading, '', ...items, '', closing].join(ending);

  const [start, end] = [notes.indexOf(opening), notes.indexOf(closing)];
  if (start === -1 && end === -1) {
    if (items.length === 0) throw new UserError('No lesson is confirmed or pinned yet.');
    const gap = notes === '' ? '' : ending.repeat(notes.endsWith('\n') ? 1 : 2);
    return notes + gap + section + ending;
  }
  if (start === -1 || end < start || start !== notes.lastIndexOf(opening)) {
    throw new UserError(`The file needs one ${opening} followed by one ${closing}, or neither.`);
  }
  return notes.slice(0, start) + section + notes.slice(end + closing.length);
}
