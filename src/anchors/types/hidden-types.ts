const undeclared = /\bprivate\b|@internal\b|\bdeclare\s+(?:global|module)\b/;
const moduleSyntax = /^(?:import|export)\s/m;

/**
 * An incremental compiler rechecks a file's importers only when its declarations change. This
 * tells whether a change could get past that, through `box['privateField']` or a global.
 */
export function mayHideTypes(text: string): boolean {
  return undeclared.test(text) || !moduleSyntax.test(text);
}
