/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Value, Key>(
  values: Iterable<Value>,
  keyOf: (value: Value) => Key,
): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) {
    const key = keyOf(value);
    const group = groups.get(key);
    if (group) group.push(value);
    else groups.set(key, [value]);
  }
  return groups;
}

/** What `these` has beyond `those`, counting repeats. Of several with one key, the last are the ones left over. */
export function surplus<Item>(
  these: readonly Item[],
  those: readonly Item[],
  keyOf: (item: Item) => string,
): Item[] {
  const spare = new Map<string, number>();
  for (const key of those.map(keyOf)) spare.set(key, (spare.get(key) ?? 0) + 1);
  return these.filter((item) => {
    const left = spare.get(keyOf(item)) ?? 0;
    spare.set(keyOf(item), left - 1);
    return left <= 0;
  });
}
