/** As `Promise.all`, but rejects only once all have settled, so that no work outlives the failure. */
export async function allWhenSettled<T>(promises: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
