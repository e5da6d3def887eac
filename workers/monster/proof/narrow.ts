export interface Narrowed<Item> {
  /** These passed together, exactly as listed. */
  kept: Item[];
  leftOut: { item: Item; reason: string }[];
}

/** Halves a failing set until the items at fault stand alone. `trial` says why a set fails. */
export function narrowDown<Item>(
  items: readonly Item[],
  trial: (items: readonly Item[]) => string | undefined,
): Narrowed<Item> {
  const result: Narrowed<Item> = { kept: [], leftOut: [] };

  /** Returns whether the whole part was kept. `knownFailure` spares a trial whose answer is certain. */
  function admit(part: readonly Item[], knownFailure?: string): boolean {
    const reason = knownFailure ?? trial([...result.kept, ...part]);
    if (reason === undefined) {
      result.kept = result.kept.concat(part);
    } else if (part.length === 1) {
      result.leftOut.push(...part.map((item) => ({ item, reason })));
    } else {
      const middle = Math.ceil(part.length / 2);
      const firstHalfKept = admit(part.slice(0, middle));
      admit(part.slice(middle), firstHalfKept ? reason : undefined);
    }
    return reason === undefined;
  }

  if (items.length > 0) admit(items);
  return result;
}
