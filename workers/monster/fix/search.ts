export interface Problem<Item> {
  /** The same for the same problem in another trial. */
  key: string;
  reason: string;
  /** Groups of the items that may be at fault, the likeliest first. */
  suspects: Item[][];
}

export interface Searched<Item> {
  /** These passed the last trial together. */
  kept: Item[];
  /** A refusal is not `confirmed` if the problem stayed without the item. */
  refused: Map<Item, { reason: string; confirmed: boolean }>;
}

/**
 * Finds the items at fault, for many problems in each trial. A lone suspect is refused. Of several, half wait
 * until the others are cleared. After `maxTrials`, every suspect is refused.
 */
export async function search<Item>(
  items: readonly Item[],
  trial: (items: Item[]) => Promise<Problem<Item>[]>,
  maxTrials: number,
): Promise<Searched<Item>> {
  const refused: Searched<Item>["refused"] = new Map();
  const cleared = new Set<Item>();
  let waiting: { items: Item[]; behind: Item[]; reason: string }[] = [];
  let lastRefused = new Map<string, Item>();

  for (let trials = 1; ; trials++) {
    const absent = new Set(waiting.flatMap((group) => group.items));
    const active = items.filter((item) => !refused.has(item) && !absent.has(item));
    const problems = active.length > 0 ? await trial(active) : [];
    if (problems.length === 0 && waiting.length === 0) return { kept: active, refused };
    const isLast = trials >= maxTrials;

    for (const { key, reason } of problems) {
      const item = lastRefused.get(key);
      if (item !== undefined) refused.set(item, { reason, confirmed: false });
    }
    lastRefused = new Map();

    const blamed = problems.map((problem) => {
      const named = problem.suspects.filter((group) => group.length > 0);
      const groups = named.length > 0 ? named : [active];
      const uncleared = groups.map((group) => group.filter((item) => !cleared.has(item)));
      return { problem, groups, suspects: [...uncleared, ...groups].find((group) => group.length > 0) ?? [] };
    });
    const implicated = new Set(blamed.flatMap(({ groups }) => groups.flat()));
    for (const item of active) if (!implicated.has(item)) cleared.add(item);
    if (isLast)
      for (const { items: group, reason } of waiting)
        for (const item of group)
          refused.set(item, { reason: `is among edits of which one ${reason}`, confirmed: true });
    waiting = isLast ? [] : waiting.filter(({ behind }) => behind.some((item) => implicated.has(item)));

    const dropped = new Set<Item>();
    for (const { problem, suspects } of blamed.toSorted((a, b) => a.suspects.length - b.suspects.length)) {
      // Dropping that one may end this problem too.
      if (suspects.some((item) => dropped.has(item))) continue;
      const half = suspects.length === 1 || isLast ? 0 : Math.ceil(suspects.length / 2);
      const { key, reason } = problem;
      for (const item of suspects) cleared.delete(item);
      for (const item of suspects.slice(half)) {
        dropped.add(item);
        if (half > 0) continue;
        refused.set(item, { reason, confirmed: true });
        lastRefused.set(key, item);
      }
      if (half > 0) waiting.push({ items: suspects.slice(half), behind: suspects.slice(0, half), reason });
    }
  }
}
