import type TypeScript from 'typescript';
import type { Api, Host } from './compiler-host';

interface FileInfo {
  version: string;
  signature?: string;
}

/** Versions 5 and 6 have these but do not declare them. Without them, only speed is lost. */
interface Internals {
  state?: { fileInfos?: Map<string, FileInfo> };
  BuilderState?: {
    computeDtsSignature?(
      program: TypeScript.Program,
      file: TypeScript.SourceFile,
      cancellation: undefined,
      host: Host,
      receive: (signature: string) => void,
    ): void;
  };
}

/**
 * A first compilation does not record what each file declares, so the first change to a file would
 * have everything that imports it checked again. This records it, for the changed files alone.
 */
export function recordEarlierSignatures(
  ts: Api,
  host: Host,
  earlier: TypeScript.Program,
  builder: TypeScript.BuilderProgram,
): void {
  for (const [path, info] of (builder as Internals).state?.fileInfos ?? []) {
    const file = earlier.getSourceFileByPath(path as TypeScript.Path);
    const version = (file as Partial<FileInfo> | undefined)?.version;
    if (!file || file.isDeclarationFile || info.version === version || info.signature !== version)
      continue;
    (ts as Internals).BuilderState?.computeDtsSignature?.(
      earlier,
      file,
      undefined,
      host,
      (signature) => {
        info.signature = signature;
      },
    );
  }
}
