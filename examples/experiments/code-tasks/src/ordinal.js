export function ordinal(number) {
  throw new Error(`Not written yet: ordinal(${number})`);
}
