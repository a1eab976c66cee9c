/** The words of a key such as `outdoorSeating` or `free_wifi`, in lower case. */
export function keyWords(key: string): string[] {
  const spaced = key.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  return spaced.match(/[a-z\d\u00c0-\u024f]+/g) ?? [];
}
