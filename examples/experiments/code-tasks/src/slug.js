export function slug(title) {
  throw new Error(`Not written yet: slug(${title})`);
}
