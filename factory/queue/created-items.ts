import { DAY_MS } from "../../plans/date.ts";
import { modeOf } from "../../plans/envelope.ts";
import type { Mode } from "../../plans/repository.ts";
import type { Work } from "./snapshot.ts";
import { lastClaim } from "./state.ts";

/** A delivery that failed was given up long before its Work was this old. */
const FAILED_BY_MS = 14 * DAY_MS;

/** What the ledger shows that the factory wrote about one repository, in one mode. */
export interface CreatedItems {
  /** The numbers that Results list, by output type. */
  numbers: Record<string, number[]>;
  /** Claims whose delivery is under way or failed. They may have created items, until that time, that no Result lists. */
  unconfirmed: { claim_id: string; until?: number }[];
}

/** Each mode has its own numbers, since a review repository numbers its items by itself. */
export const placeOf = (targetId: string, mode: Mode): string => `${targetId} ${mode}`;

/** Adds what these Works wrote, by `placeOf`. */
export function addCreatedItems(places: Record<string, CreatedItems>, works: Iterable<Work>): void {
  for (const work of works) {
    const { status, payload } = work;
    const place = placeOf(payload.resource_scope?.resources[0]?.repository_id ?? "", modeOf(payload));
    const { numbers, unconfirmed } = (places[place] ??= { numbers: {}, unconfirmed: [] });

    if (status.state === "completed") unconfirmed.push({ claim_id: lastClaim(work).claim_id });
    if (status.state === "delivery_failed" && status.disposition !== "none")
      unconfirmed.push({ claim_id: lastClaim(work).claim_id, until: work.enqueued + FAILED_BY_MS });
    for (const { type, id } of status.state === "verified" ? status.receipt.outputs : []) {
      if (/^\d+$/.test(id) && !numbers[type]?.includes(Number(id))) (numbers[type] ??= []).push(Number(id));
    }
  }
}
