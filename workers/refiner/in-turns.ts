/** Every group's first item, then every group's second, and so on. The order is otherwise kept. */
export function inTurns<Item>(items: readonly Item[], groupOf: (item: Item) => unknown): Item[] {
  const taken = new Map<unknown, number>();
  const turns = items.map((item) => {
    const turn = taken.get(groupOf(item)) ?? 0;
    taken.set(groupOf(item), turn + 1);
    return { item, turn };
  });
  return turns.sort((a, b) => a.turn - b.turn).map(({ item }) => item);
}
