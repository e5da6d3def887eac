import { modeOf } from "../../plans/envelope.ts";
import type { Mode } from "../../plans/repository.ts";
import type { Work } from "./snapshot.ts";
import { lastClaim } from "./state.ts";

/** What the ledger shows that the factory wrote about one repository, in one mode. */
export interface CreatedItems {
  /** The numbers that Results list, by output type. */
  numbers: Record<string, number[]>;
  /** Claims whose delivery is under way or failed. They may have created items that no Result lists. */
  unconfirmed: { claim_id: string; enqueued?: number }[];
}

/** Each mode has its own numbers, since a review repository numbers its items by itself. */
export const placeOf = (targetId: string, mode: Mode): string => `${targetId} ${mode}`;

/** Adds what these Works wrote, by `placeOf`. */
export function addCreatedItems(places: Record<string, CreatedItems>, works: Iterable<Work>): void {
  for (const work of works) {
    const { status, payload } = work;
    const place = placeOf(payload.resource_scope?.resources[0]?.repository_id ?? "", modeOf(payload));
    const { numbers, unconfirmed } = (places[place] ??= { numbers: {}, unconfirmed: [] });

    if (status.state === "completed" || (status.state === "delivery_failed" && status.disposition !== "none"))
      unconfirmed.push({ claim_id: lastClaim(work).claim_id, enqueued: work.enqueued });
    for (const { type, id } of status.state === "verified" ? status.receipt.outputs : []) {
      if (/^\d+$/.test(id) && !numbers[type]?.includes(Number(id))) (numbers[type] ??= []).push(Number(id));
    }
  }
}
