export function mergeRanges(ranges) {
  throw new Error(`Not written yet: mergeRanges(${ranges})`);
}
