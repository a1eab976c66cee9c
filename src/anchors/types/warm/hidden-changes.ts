import type TypeScript from 'typescript';
import { mayHideTypes } from '../hidden-types';
import type { Api } from './compiler-host';

/** Whether some file changed in a way that its declarations may not show. */
export function hasHiddenChange(
  ts: Api,
  earlier: TypeScript.Program,
  program: TypeScript.Program,
): boolean {
  return program.getSourceFiles().some((now) => {
    const old = earlier.getSourceFile(now.fileName);
    if (!old || old.text === now.text) return false;
    const mayHide = mayHideTypes(old.text) || mayHideTypes(now.text);
    return mayHide && outlineOf(ts, old) !== outlineOf(ts, now);
  });
}

/** The text without the function bodies that no type is inferred from. */
function outlineOf(ts: Api, file: TypeScript.SourceFile): string {
  const kept: string[] = [];
  let from = 0;
  const visit = (node: TypeScript.Node): void => {
    const body = ts.isFunctionLike(node) && node.type && 'body' in node ? node.body : undefined;
    if (!body) return ts.forEachChild(node, visit);
    kept.push(file.text.slice(from, body.pos));
    from = body.end;
  };
  visit(file);
  return [...kept, file.text.slice(from)].join('{}');
}
