export function wrap(text, width) {
  throw new Error(`Not written yet: wrap(${text}, ${width})`);
}
