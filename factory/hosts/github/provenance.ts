import { receiptOf } from "../../delivery/receipt.ts";
import { createdItems } from "../../queue/archive-index.ts";
import { placeOf } from "../../queue/created-items.ts";
import { signersIn } from "../../queue/delivery-keys.ts";
import type { Ledger } from "../../queue/ledger.ts";
import { isTooNew, type Facts, type Marked } from "./marker.ts";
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
  history: Ledger["history"];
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
      unconfirmed.flatMap((claim) =>
        Array.from({ length: MOST_WRITES }, (_, index) => [receiptOf(claim.claim_id, index), claim] as const),
      ),
    );
    return {
      numbers: (type) => created.flatMap(({ numbers }) => numbers[type] ?? []),
      history: ledger.history,
      lists: ({ number }) => listed.has(number),
      expects(repositoryId, { createdAt }, facts) {
        const claim = expected.get(facts.receipts[0] ?? "");
        if (!claim) return false;
        const { keys, unsignedUntil = 0 } = signersOf(claim.claim_id);
        const needsNoSignature = (claim.enqueued ?? 0) <= createdAt && createdAt <= unsignedUntil;
        return needsNoSignature || keys.some((key) => isSignedBy(key, repositoryId, facts));
      },
    };
  };
}

/** The factory's own among these posts, by number. `markerOf` reads the marker of a post that its login wrote. */
export function trustedPosts(
  posts: readonly Post[],
  markerOf: (post: Post) => Marked | undefined,
  provenance: Provenance | undefined,
  repositoryId: string,
): [Post, Marked][] {
  const isListed = (post: Post): boolean => !provenance || provenance.lists(post);
  const marked = posts.flatMap((post): [Post, Marked][] => {
    // A stranger's marker must not stop the factory by claiming a later release.
    const found = isListed(post) || !isTooNew(post) ? markerOf(post) : undefined;
    return found && (isListed(post) || provenance?.expects(repositoryId, post, found.facts))
      ? [[post, found]]
      : [];
  });
  // Anyone can copy a signed marker, even into an older post. The original was made at the time that it states.
  const delayOf = ([post, { facts }]: [Post, Marked]): number =>
    isListed(post) ? -1 : Math.abs(post.createdAt - facts.at);
  const seen = new Set<string | undefined>();
  return marked
    .sort((a, b) => delayOf(a) - delayOf(b) || a[0].number - b[0].number)
    .filter(([post, { facts }]) => seen.size < seen.add(facts.receipts[0]).size || isListed(post))
    .sort(([a], [b]) => a.number - b.number);
}
