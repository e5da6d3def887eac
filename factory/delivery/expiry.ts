import { addHours } from "date-fns/addHours";
import type { WorkerDeclaration } from "../../plans/declaration.ts";
import type { Item } from "../../plans/items.ts";
import type { Tracker } from "../hosts/tracker.ts";

/** Closes the items that have outlived their declared `expires`, and returns them. */
export async function expireItems(
  tracker: Tracker,
  workers: readonly WorkerDeclaration[],
  now: number,
): Promise<Item[]> {
  if (!workers.some(({ outputs }) => Object.values(outputs).some((output) => output.expiresHours))) return [];

  const expired: Item[] = [];
  for (const item of await tracker.list()) {
    const hours = workers.find(({ profile }) => profile === item.worker)?.outputs[`create_${item.kind}`]
      ?.expiresHours;
    if (item.state !== "open" || item.kept || !hours || addHours(item.createdAt, hours).getTime() > now)
      continue;
    const comment = "This has expired and will not be filed again. Reopen it to keep it.";
    expired.push(await tracker.edit(item, { state: "expired", comment }));
  }
  return expired;
}
