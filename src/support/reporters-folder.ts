import { join } from 'node:path';

/**
 * Where a run keeps its reporters. Vite may refuse to read a file outside the project, but it leaves
 * installed ones to Node. Directly in the temporary folder, a `node_modules` would make npm take that
 * for the root of each project that a test sets up there.
 */
export function reportersIn(temp: string): string {
  return join(temp, 'falsepass', 'node_modules', 'falsepass-reporters');
}
