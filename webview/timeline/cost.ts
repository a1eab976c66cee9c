import { useEffect, useState } from 'preact/hooks';
import { plural } from '../../src/support/text';
import type { Call } from '../../src/trace/run';

/** "1,204 tokens", or "about 1,204 tokens" where a server gave no count. */
export function describeTokens(tokens: number, calls: readonly Call[]): string | undefined {
  if (tokens === 0) return undefined;
  const estimated = calls.some(({ reply }) => reply?.usage.estimated);
  return `${estimated ? 'about ' : ''}${plural(tokens, 'token')}`;
}

/** The time now, renewed every second while `ticking`. */
export function useNow(ticking: boolean): number {
  const [, setTicks] = useState(0);
  useEffect(() => {
    if (!ticking) return undefined;
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}
