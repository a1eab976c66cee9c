const cleanUps = new Set<() => Promise<unknown>>();

/** Registers work for the editor to wait on as it closes. Returns the way to take it back. */
export function onShutdown(cleanUp: () => Promise<unknown>): () => void {
  cleanUps.add(cleanUp);
  return () => cleanUps.delete(cleanUp);
}

export async function shutDown(): Promise<void> {
  await Promise.allSettled([...cleanUps].map((cleanUp) => cleanUp()));
}
