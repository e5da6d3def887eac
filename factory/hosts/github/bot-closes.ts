import { DAY_MS } from "../../../plans/date.ts";
import { groupBy } from "../../../plans/group-by.ts";
import type { Item } from "../../../plans/items.ts";

const FIRST_REST_MS = 90 * DAY_MS;

/**
 * A bot's close, as for staleness, is not a no. But an item that came straight back would be closed again.
 * So it counts as expired for a while, twice as long each time, and is then forgotten.
 */
export function afterBotCloses(items: readonly Item[], now: number): Item[] {
  const subjectOf = ({ worker, kind, key }: Item): string => JSON.stringify([worker, kind, key]);
  const closes = groupBy(
    items.filter(({ closedByBot }) => closedByBot),
    subjectOf,
  );
  return items.flatMap((item) => {
    const earlier = closes.get(subjectOf(item))?.indexOf(item) ?? -1;
    // A bot that merges a fix also closes its issue as completed, so the first such close is believed.
    if (earlier < 0 || (earlier === 0 && item.state === "completed")) return item;
    const restsUntil = (item.closedAt ?? now) + FIRST_REST_MS * 2 ** earlier;
    return now < restsUntil ? { ...item, state: "expired" } : [];
  });
}
