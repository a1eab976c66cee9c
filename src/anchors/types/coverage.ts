import { languageOf } from '../../workspace/language';
import type { CompiledProject } from './plan';

/** Loading a file is not checking it: an option or a comment can tell the compiler to look away. */
export function isChecked(project: CompiledProject, file: string, text: string): boolean {
  const { checkJs, noCheck, skipLibCheck } = project.options;
  if (noCheck || !project.files.includes(file)) return false;
  if (skipLibCheck && /\.d\.(?:[^./]{1,20}\.)?[cm]?ts$/.test(file)) return false;
  const directive = checkDirectiveOf(text);
  if (directive === 'nocheck') return false;
  const language = languageOf(file);
  if (language === 'javascript') return checkJs === true || directive === 'check';
  return language === 'typescript';
}

/** The last `@ts-check` or `@ts-nocheck` among the line comments that come before any code. */
export function checkDirectiveOf(text: string): string | undefined {
  let directive: string | undefined;
  for (const [trivia] of text.matchAll(/\s+|(?:\/\/|#!).*|\/\*[\s\S]*?\*\//gy)) {
    const name = /^\/{2,3}\s*@ts-(check|nocheck)(?![^\s:])/i.exec(trivia)?.[1];
    directive = name?.toLowerCase() ?? directive;
  }
  return directive;
}
