import { kindOf, languageOf } from '../../../workspace/language';
import { readThrough, type Overlay } from '../../../workspace/overlay';

export const probeMessage = 'Falsepass probe';

/** The rest of the file stays, and stays reachable, so that a build before the tests still works. */
function breakScript(text: string): string {
  const at = text.startsWith('#!') ? text.indexOf('\n') + 1 : 0;
  return `${text.slice(0, at)}if (Date.now() > 0) throw new Error('${probeMessage}');\n${text.slice(at)}`;
}

const breakers: Record<string, (text: string) => string> = {
  javascript: breakScript,
  typescript: breakScript,
  python: () => `raise RuntimeError("${probeMessage}")\n`,
  go: (text) => `${text}\nvar _ int = "${probeMessage}"\n`,
  rust: (text) => `${text}\ncompile_error!("${probeMessage}");\n`,
};

export function isProgram(path: string): boolean {
  return Object.hasOwn(breakers, languageOf(path));
}

/**
 * The targets, changed to fail as soon as anything loads them. A test whose result then stays the
 * same does not load them, whatever its imports, aliases, mocks and links suggest.
 */
export async function probeOf(
  root: string,
  state: Overlay,
  targets: readonly string[],
): Promise<Overlay> {
  const code = targets.filter((path) => kindOf(path) === 'code' && state.get(path) !== null);
  const programs = code.filter(isProgram);
  const probe = new Map<string, string>();
  // A broken manifest would stop every test, and so say nothing about the programs beside it.
  for (const path of programs.length > 0 ? programs : code) {
    const text = await readThrough(root, state, path).catch(() => null);
    const breaker = programs.length > 0 ? breakers[languageOf(path)] : undefined;
    if (text !== null) probe.set(path, breaker?.(text) ?? `) ${probeMessage} }\n`);
  }
  return probe;
}
