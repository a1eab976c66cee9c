import { estimateTokens } from '../models/model';
import type { Finding } from '../trace/findings';
import type { Lesson } from './lessons';

export interface Occasion {
  language: string;
  /** The ids of the anchors that will judge the work. */
  anchors: readonly string[];
  /** What is being repaired. Before any failure there are none, and every category may fit. */
  findings: readonly Finding[];
}

/** The lessons for one prompt: established, to the point, and within the budget. */
export function chooseLessons(
  lessons: readonly Lesson[],
  occasion: Occasion,
  maxTokens: number,
): Pick<Lesson, 'id' | 'text'>[] {
  const chosen: Pick<Lesson, 'id' | 'text'>[] = [];
  let room = maxTokens;
  for (const { id, text } of lessons.filter((lesson) => fits(lesson, occasion))) {
    if (estimateTokens(text) > room) continue;
    room -= estimateTokens(text);
    chosen.push({ id, text });
  }
  return chosen;
}

function fits(lesson: Lesson, { language, anchors, findings }: Occasion): boolean {
  const { status, languages, anchor, category } = lesson;
  return (
    status !== 'provisional' &&
    languages.includes(language) &&
    anchors.includes(anchor) &&
    (findings.length === 0 || findings.some((finding) => finding.category === category))
  );
}
