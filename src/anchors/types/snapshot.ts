import { hashOf } from '../../support/hash';
import { clip, LineIndex, oneLine, type Span } from '../../support/text';
import type { Finding } from '../../trace/findings';
import { readThrough, type Overlay } from '../../workspace/overlay';
import { createFingerprinter } from '../fingerprinter';
import { categoryOf } from './categories';
import type { Diagnostic } from './compiler';
import { isChecked } from './coverage';
import type { CompiledProject } from './plan';
import { formatDiagnostic } from './tsc-output';

export interface TypeProblem {
  finding: Finding;
  /** The error apart from its place: file, code and message. */
  wording: string;
  /** The error apart from its message: file, code and the text that it points at. */
  site: string;
  /** It kept the compiler from checking types. */
  blocks: boolean;
}

/** What the compiler made of one state of the project. */
export interface Snapshot {
  projects: CompiledProject[];
  problems: TypeProblem[];
  /** The targets whose types it checks. */
  checked: string[];
}

interface Source {
  text: string;
  lines: LineIndex;
}

export async function takeSnapshot(
  root: string,
  state: Overlay,
  projects: CompiledProject[],
  targets: readonly string[],
): Promise<Snapshot> {
  const sources = new Map<string, Source>();
  async function sourceOf(file: string): Promise<Source> {
    const known = sources.get(file);
    if (known) return known;
    const text = (await readThrough(root, state, file)) ?? '';
    const source = { text, lines: new LineIndex(text) };
    sources.set(file, source);
    return source;
  }

  const fingerprintOf = createFingerprinter();
  const problems = new Map<string, TypeProblem>();
  for (const { diagnostics, stoppedEarly } of projects) {
    for (const diagnostic of diagnostics) {
      // Two projects that share a file report its errors twice.
      if (problems.has(formatDiagnostic(diagnostic))) continue;
      const source = diagnostic.place && (await sourceOf(diagnostic.place.file));
      const problem = problemOf(diagnostic, stoppedEarly, source);
      problem.finding.fingerprint = fingerprintOf(problem.wording);
      problems.set(formatDiagnostic(diagnostic), problem);
    }
  }

  const checked: string[] = [];
  for (const target of targets) {
    const { text } = await sourceOf(target);
    if (projects.some((project) => isChecked(project, target, text))) checked.push(target);
  }
  return { projects, problems: [...problems.values()], checked };
}

function problemOf(diagnostic: Diagnostic, blocks: boolean, source?: Source): TypeProblem {
  const { code, message, place } = diagnostic;
  const [headline = ''] = message.split('\n', 1);
  // The members of a union print in the order that the compiler met them, which any edit changes.
  const words = headline.match(/[\p{L}\p{N}_$]+/gu) ?? [];
  const wording = hashOf('types', place?.file ?? '', String(code), ...words.sort());
  const span = place && source && spanOf(place, source);
  const line = span && source.lines.spanOf(place.line);
  const pointedAt = line ? oneLine(source.text.slice(span.start, line.end), 200) : message;
  const lineStart = line ? oneLine(source.text.slice(line.start, span.start).slice(-200), 200) : '';
  return {
    finding: {
      anchor: 'types',
      category: categoryOf(diagnostic, blocks),
      severity: 'error',
      message: `${oneLine(headline, 400)} (TS${code})`,
      evidence: clip(formatDiagnostic(diagnostic), 2000),
      ...(place && { file: place.file, line: place.line, ...span }),
      fingerprint: wording,
    },
    wording,
    site: hashOf(place?.file ?? '', String(code), lineStart, pointedAt),
    blocks,
  };
}

/** `tsc` prints no length, so there the span is the word that it points at. */
function spanOf(place: NonNullable<Diagnostic['place']>, { text, lines }: Source): Span {
  const start = Math.min(lines.startOf(place.line) + place.column - 1, text.length);
  const word = /^[\p{L}\p{N}_$]+/u.exec(text.slice(start, start + 200));
  return { start, end: Math.min(start + (place.length ?? word?.[0].length ?? 1), text.length) };
}
