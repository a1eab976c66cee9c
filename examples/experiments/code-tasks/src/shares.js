export function splitCents(total, people) {
  throw new Error(`Not written yet: splitCents(${total}, ${people})`);
}
