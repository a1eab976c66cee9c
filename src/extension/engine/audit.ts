import { keepAudit } from '../../runs/keep-audit';
import type { EventOf } from '../../trace/events';
import { auditTranscript } from '../../transcripts/audit';
import { eventsOf } from '../../transcripts/audit-trace';
import type { Project } from '../../workspace/project';

export interface AuditRequest {
  project: Project;
  transcript: string;
  /** A watcher saves only what it warns about. */
  onlyIfContradicted?: boolean;
}

export interface Audited {
  trace: string;
  lastTurn?: EventOf<'claim-judged'>;
}

export async function audit(
  { project, transcript, onlyIfContradicted }: AuditRequest,
  signal: AbortSignal,
): Promise<Audited | undefined> {
  const events = eventsOf(await auditTranscript(transcript, { signal }));
  const lastTurn = events.findLast((event) => event.type === 'claim-judged');
  if (onlyIfContradicted && lastTurn?.status !== 'contradicted') return undefined;
  return { trace: await keepAudit(project, events), lastTurn };
}
