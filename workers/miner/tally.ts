export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export interface Share<Value> {
  value: Value;
  count: number;
  /** From 0 to 1. */
  share: number;
}

/** The distinct values, commonest first. */
export function tally<Value>(values: readonly Value[]): Share<Value>[] {
  return [...groupBy(values, (value) => value)]
    .map(([value, { length }]) => ({ value, count: length, share: length / values.length }))
    .sort((a, b) => b.count - a.count);
}

export const mostCommon = <Value>(values: readonly Value[]): Share<Value> | undefined => tally(values)[0];

export const distinct = <Value>(values: readonly Value[]): Value[] => [...new Set(values)];
