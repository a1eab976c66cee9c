/** Computes a value once for each object, for as long as that object lives. */
export function once<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new WeakMap<Key, { value: Value }>();
  return (key) => {
    const entry = made.get(key);
    if (entry) return entry.value;
    const value = make(key);
    made.set(key, { value });
    return value;
  };
}

/** Files each item under every one of its keys, keeping their order. */
export function indexBy<Item, Key>(
  items: Iterable<Item>,
  keysOf: (item: Item) => readonly Key[],
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    for (const key of keysOf(item)) {
      const group = groups.get(key);
      if (!group) groups.set(key, [item]);
      else if (group[group.length - 1] !== item) group.push(item);
    }
  }
  return groups;
}
