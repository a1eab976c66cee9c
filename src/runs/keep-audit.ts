import { learnFrom } from '../lessons/learn';
import type { TraceEvent } from '../trace/events';
import { foldRun } from '../trace/fold';
import { saveAudit } from '../transcripts/audit-trace';
import type { Project } from '../workspace/project';

/** Saves an audit's trace, lets its failures count towards lessons, and returns the trace's path. */
export async function keepAudit(project: Project, events: readonly TraceEvent[]): Promise<string> {
  const trace = await saveAudit(project.root, events);
  await learnFrom(project, foldRun(events));
  return trace;
}
