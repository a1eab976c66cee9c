import type { Overlay } from '../../../workspace/overlay';
import type { Compilation, Description, TypeProject } from '../compiler';

export interface Answers {
  enter: undefined;
  describe: Description;
  listFiles: string[];
  compile: Compilation;
}

/** The worker answers each request in turn. If it fails, it throws and ends. */
export type Request =
  | { method: 'enter'; state: Overlay }
  | { method: 'describe'; project: TypeProject }
  | { method: 'listFiles'; project: TypeProject }
  | { method: 'compile'; project: TypeProject; emit: boolean };
