import { addHours } from "date-fns/addHours";
import type { WorkerDeclaration } from "../../plans/declaration.ts";
import type { Item } from "../../plans/items.ts";
import type { Tracker } from "../hosts/tracker.ts";

/** Closes the worker's items that have outlived their declared `expires`, and returns them. */
export async function expireItems(
  tracker: Tracker,
  { profile, outputs }: WorkerDeclaration,
  now: number,
): Promise<Item[]> {
  const expired: Item[] = [];
  for (const item of await tracker.list()) {
    const hours = item.worker === profile && outputs[`create_${item.kind}`]?.expiresHours;
    if (item.state !== "open" || item.kept || !hours || addHours(item.createdAt, hours).getTime() > now)
      continue;
    const comment = "This has expired and will not be filed again. Reopen it to keep it.";
    expired.push(await tracker.edit(item, { state: "expired", comment }));
  }
  return expired;
}
