import { createHash } from 'node:crypto';

/** A short, stable digest of the parts, for fingerprints and for noticing that a text changed. */
export function hashOf(...parts: readonly string[]): string {
  return createHash('sha256').update(parts.join('\0')).digest('hex').slice(0, 16);
}
