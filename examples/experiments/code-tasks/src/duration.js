export function toSeconds(text) {
  throw new Error(`Not written yet: toSeconds(${text})`);
}
