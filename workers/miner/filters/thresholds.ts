import { groupBy } from "../../../plans/group-by.ts";
import type { PastEdit } from "../convention.ts";
import { distinct } from "../../tally.ts";

/** From this many commits on, a change from history must meet every test in full. */
export const LONG_HISTORY = 500;

/** The least edits that make a convention. In a longer history more patterns recur by chance. */
export function leastEdits(commits: number): { edits: number; files: number } {
  const edits = Math.min(5, 3 + Math.floor(commits / 250));
  return { edits, files: Math.ceil(edits / 2) };
}

/** So many edits weigh as much as one more commit. */
const EDITS_PER_COMMIT = 30;

/**
 * Whether the team came back to a change. In a long history, what one or two commits did mostly suited
 * their own places, and the places that they left have a reason.
 */
export const isRepeated = (edits: readonly PastEdit[], commits: number): boolean =>
  commitsOf(edits) + Math.floor(edits.length / EDITS_PER_COMMIT) >=
  Math.min(3, 1 + Math.floor(commits / 250));

/** The least edits of a replacement that may behave differently. Fewer are easily choices made place by place. */
export const leastReplacements = (commits: number): number => Math.min(EDITS_PER_COMMIT, commits / 100);

/** The least calls of a helper. A large code base has many small ones that nobody is expected to know. */
export const leastCalls = (files: number): number => Math.min(10, files / 20);

/** The least share of places that call a helper. For the same reason, it rises with the size of the code. */
export const leastHelperShare = (files: number): number => Math.min(0.8, 0.6 + Math.floor(files / 200) / 5);

/** The least score of a pattern. It grows with the history, for the same reason. */
export const leastScore = (commits: number): number => Math.min(5, commits / 200);

export const commitsOf = (edits: readonly PastEdit[]): number =>
  distinct(edits.map(({ commit }) => commit)).length;

/** The share of their commits' work that these edits were, from 0 to 1. */
export function focusOf(edits: readonly PastEdit[]): number {
  const shares = [...groupBy(edits, ({ commit }) => commit)].map(
    ([{ size }, { length }]) => length * Math.min(1, length / size),
  );
  return shares.reduce((sum, share) => sum + share, 0) / edits.length;
}
