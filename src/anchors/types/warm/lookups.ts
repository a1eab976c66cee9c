import type { Host } from './compiler-host';

/**
 * What module resolution found on disk. The compiler reuses a resolved import without looking
 * again, which is right only while every file that it tried is still there, or still missing.
 */
export class Lookups {
  private readonly checks = new Map<string, () => boolean>();

  watch(host: Host): Host {
    return {
      ...host,
      fileExists: this.record('file', (path) => host.fileExists(path)),
      directoryExists: this.record('folder', (path) => host.directoryExists?.(path) ?? false),
      readFile: this.record('text', (path) => host.readFile(path)),
    };
  }

  stillHold(): boolean {
    return [...this.checks.values()].every((check) => check());
  }

  private record<T>(kind: string, look: (path: string) => T): (path: string) => T {
    return (path) => {
      const seen = look(path);
      this.checks.set(`${kind} ${path}`, () => look(path) === seen);
      return seen;
    };
  }
}
