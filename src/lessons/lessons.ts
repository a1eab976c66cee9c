import { groupBy } from '../support/group-by';
import { labelOf } from '../support/text';
import { msPerDay } from '../support/time';
import type { Config } from '../workspace/config/config';
import type { Project } from '../workspace/project';
import { groupSimilar, patternOf } from './similarity';
import { readEntries, type Entry, type Failure } from './store';

export interface Lesson {
  id: string;
  /** Recurrence confirms a lesson and the user pins one. No model has a say. */
  status: 'provisional' | 'confirmed' | 'pinned';
  /** The different inputs that it occurred on. */
  occurrences: number;
  /** It had been confirmed, and has since gone unused for too long. */
  faded: boolean;
  text: string;
  /** The model that chose the words, if one did. */
  wordedBy?: string;
  anchor: string;
  category: string;
  languages: string[];
  /** The only model that ever failed so: the lesson may be that model's quirk. */
  onlyModel?: string;
  failures: Failure[];
}

type Mark = Extract<Entry, { lesson: string }>;

const statusOrder = ['pinned', 'confirmed', 'provisional'];

/** The project's lessons, the best established first. */
export async function loadLessons({ root, config }: Project, now = Date.now()): Promise<Lesson[]> {
  const entries = await readEntries(root);
  const dismissed = new Set(entries.flatMap((e) => (e.type === 'dismissed' ? e.failures : [])));
  const failures = new Map(entries.filter((e) => e.type === 'failure').map((e) => [e.id, e]));
  const kept = [...failures.values()].filter(({ id }) => !dismissed.has(id));
  const marks = groupBy(
    entries.filter((entry) => 'lesson' in entry),
    ({ lesson }) => lesson,
  );

  return groupSimilar(kept, config.lessons.similarity)
    .map((group) => {
      const ownMarks = group.flatMap(({ id }) => marks.get(id) ?? []).sort((a, b) => a.at - b.at);
      return lessonOf(group, ownMarks, config.lessons, now);
    })
    .sort(
      (a, b) =>
        statusOrder.indexOf(a.status) - statusOrder.indexOf(b.status) ||
        b.occurrences - a.occurrences,
    );
}

function lessonOf(
  failures: [Failure, ...Failure[]],
  marks: readonly Mark[],
  { confirmAfter, fadeAfterDays }: Config['lessons'],
  now: number,
): Lesson {
  const [{ id, anchor, category, message }] = failures;
  const occurrences = countInputs(failures);
  const isPinned = marks.findLast((mark) => mark.type === 'pinned')?.pinned ?? false;
  const isFresh = [...failures, ...marks].some(({ at }) => now - at < fadeAfterDays * msPerDay);
  const hasRecurred = occurrences >= confirmAfter;
  const wording = marks.findLast((mark) => mark.type === 'worded');
  const models = new Set(failures.map(({ model }) => model));
  return {
    id,
    status: isPinned ? 'pinned' : hasRecurred && isFresh ? 'confirmed' : 'provisional',
    occurrences,
    faded: hasRecurred && !isFresh && !isPinned,
    text: wording?.text ?? `${labelOf(category)}: ${patternOf(message)} (the ${anchor} check)`,
    wordedBy: wording?.model,
    anchor,
    category,
    languages: [...new Set(failures.flatMap(({ language }) => language ?? []))],
    onlyModel: models.size === 1 ? [...models][0] : undefined,
    failures,
  };
}

function countInputs(failures: readonly Failure[]): number {
  const seen = new Set<string>();
  let count = 0;
  for (const { input, inputHash = input } of failures) {
    if (!seen.has(input) && !seen.has(inputHash)) count++;
    seen.add(input).add(inputHash);
  }
  return count;
}
