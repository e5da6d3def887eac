import { receiptOf } from "../../delivery/receipt.ts";
import { createdItems } from "../../queue/archive-index.ts";
import { placeOf } from "../../queue/created-items.ts";
import type { Ledger } from "../../queue/ledger.ts";
import type { Facts } from "./marker.ts";
import type { Post } from "./post.ts";

/** Five kinds of write to the tracker come before assignments, and each has a `max` of at most 100. */
const MOST_WRITES = 500;

/**
 * Which posts the ledger shows to be the factory's. A login cannot say that: every workflow writes as
 * github-actions[bot], and one that posts a stranger's text lets the stranger write a marker.
 */
export interface Provenance {
  /** The numbers that Results list for an output type. */
  numbers(type: string): number[];
  /** A Result lists it. */
  lists(post: Post): boolean;
  /** It carries a receipt of a delivery that is under way, or that failed part of the way. */
  expects(post: Post, facts: Facts): boolean;
}

/** Where the ledger counts the items that a repository holds about itself. A Work may leave its target unnamed. */
export const ownPlaces = (id: string): string[] =>
  [id, ""].flatMap((target) => [placeOf(target, "live"), placeOf(target, "review")]);

/** Reads the ledger afresh on each call. */
export function provenanceIn(ledger: Ledger, places: readonly string[]): () => Promise<Provenance> {
  return async () => {
    const all = await createdItems(await ledger.read());
    const created = places.flatMap((place) => all[place] ?? []);
    const listed = new Set(created.flatMap(({ numbers }) => Object.values(numbers).flat()));
    const unconfirmed = created.flatMap((items) => items.unconfirmed);
    const expected = new Set(
      unconfirmed.flatMap(({ claim_id }) =>
        Array.from({ length: MOST_WRITES }, (_, index) => receiptOf(claim_id, index)),
      ),
    );
    return {
      numbers: (type) => created.flatMap(({ numbers }) => numbers[type] ?? []),
      lists: ({ number }) => listed.has(number),
      expects: (_post, { receipts }) => receipts.some((receipt) => expected.has(receipt)),
    };
  };
}
