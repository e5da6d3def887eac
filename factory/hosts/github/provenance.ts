import { receiptOf } from "../../delivery/receipt.ts";
import { createdItems } from "../../queue/archive-index.ts";
import { placeOf } from "../../queue/created-items.ts";
import { signersIn } from "../../queue/delivery-keys.ts";
import type { Ledger } from "../../queue/ledger.ts";
import type { Facts } from "./marker.ts";
import type { Post } from "./post.ts";
import { isSignedBy } from "./signature.ts";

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
  /** A delivery that is under way, or that failed part of the way, made it or what it is a copy of. */
  expects(repositoryId: string, post: Post, facts: Facts): boolean;
}

/** Where the ledger counts the items that a repository holds about itself. A Work may leave its target unnamed. */
export const ownPlaces = (id: string): string[] =>
  [id, ""].flatMap((target) => [placeOf(target, "live"), placeOf(target, "review")]);

/** Reads the ledger afresh on each call. */
export function provenanceIn(ledger: Ledger, places: readonly string[]): () => Promise<Provenance> {
  return async () => {
    const view = await ledger.read();
    const [all, signersOf] = await Promise.all([createdItems(view), signersIn(view)]);
    const created = places.flatMap((place) => all[place] ?? []);
    const listed = new Set(created.flatMap(({ numbers }) => Object.values(numbers).flat()));
    const unconfirmed = created.flatMap((items) => items.unconfirmed);
    const expected = new Map(
      unconfirmed.flatMap(({ claim_id }) =>
        Array.from({ length: MOST_WRITES }, (_, index) => [receiptOf(claim_id, index), claim_id] as const),
      ),
    );
    return {
      numbers: (type) => created.flatMap(({ numbers }) => numbers[type] ?? []),
      lists: ({ number }) => listed.has(number),
      expects(repositoryId, { createdAt }, facts) {
        const claimId = expected.get(facts.receipts[0] ?? "");
        if (claimId === undefined) return false;
        const { keys, unsignedUntil = 0 } = signersOf(claimId);
        return createdAt <= unsignedUntil || keys.some((key) => isSignedBy(key, repositoryId, facts));
      },
    };
  };
}
