/**
 * Where a test starts to hold in a list that is sorted by it, or the list's length. It bisects, since a file can have
 * a finding in each of thousands of statements.
 */
export function firstIndex<Item>(items: readonly Item[], holds: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}
