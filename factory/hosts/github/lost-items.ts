import { ticksIn } from "../../../plans/dashboard.ts";
import { DAY_MS } from "../../../plans/date.ts";
import type { Item } from "../../../plans/items.ts";
import type { Json } from "../../../plans/schema.ts";
import type { UncheckedIntent } from "../../../plans/staged.ts";
import { deliveredItems } from "../../delivery/delivered.ts";
import type { History } from "../../queue/history.ts";
import { stateOf, type Post } from "./post.ts";

// An item that was transferred, deleted or stripped of its marker is read from the ledger, or it would be filed again.

/** Nobody can reopen an item that has gone, so its rest has to end by itself. */
const REST_MS = 365 * DAY_MS;

export interface RecordedItem extends Omit<Item, "state"> {
  writtenAt: number;
}

type Write = UncheckedIntent & { key?: string; body?: string; data?: Json; issue_number?: unknown };

/** These issues and pull requests as the factory last wrote them, less those that it closed itself. */
export async function recordedItems(
  { commits, claimFiles }: History,
  isWanted: (number: number, location: string) => boolean,
): Promise<RecordedItem[]> {
  const operations = commits.flatMap(({ operations, at }) => operations.map((one) => ({ ...one, at })));
  const workers = new Map(
    operations.flatMap((one) => (one.kind === "Work" ? [[one.work_id, one.worker_profile]] : [])),
  );
  const results = operations
    .filter((one) => one.kind === "Result")
    .filter(({ evidence }) => evidence.outputs.some(({ id, location }) => isWanted(Number(id), location)));
  const files = await claimFiles(results.map(({ claim_id }) => claim_id));

  const items = new Map<number, RecordedItem>();
  for (const { claim_id, work_id, evidence, at } of results) {
    const intents: Write[] = files.get(claim_id)?.intents ?? [];
    for (const [name, { id, type, title, location }] of deliveredItems(intents, evidence.outputs)) {
      const number = Number(id);
      if (!isWanted(number, location)) continue;
      const { body = "", data } = intents.find((one) => (one.issue_number ?? one.key) === name) ?? {};
      const earlier = items.get(number);
      if (earlier)
        Object.assign(earlier, {
          title,
          body: body || earlier.body,
          data: data ?? earlier.data,
          writtenAt: at,
        });
      else if (type !== "update_issue") {
        const kind = type === "create_issue" ? "issue" : "pull_request";
        const origin = {
          kind,
          worker: workers.get(work_id) ?? "",
          key: String(name),
          createdAt: at,
        } as const;
        items.set(number, { ...origin, number, title, body, data, location, receipts: [], writtenAt: at });
      }
    }
    for (const { id, type, location } of evidence.outputs)
      if (type === "close_issue" && isWanted(Number(id), location)) items.delete(Number(id));
  }
  return [...items.values()];
}

/** `post` is what is left of it on GitHub. An open one counts as expired, so it is neither edited nor filed again. */
export function lostItem({ writtenAt, ...item }: RecordedItem, post: Post | undefined, now: number): Item[] {
  if (!post) return now < writtenAt + REST_MS ? [{ ...item, state: "expired" }] : [];
  const state = stateOf(post);
  return [{ ...item, state: state === "open" ? "expired" : state, closedAt: post.closedAt }];
}

/** Its answers hold until a new dashboard has taken them over, and a withdrawn item may be filed again. */
export function lostDashboard(item: RecordedItem): Item {
  return { ...item, state: "withdrawn", ticks: ticksIn(item.body) };
}
