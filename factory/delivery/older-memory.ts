import { fetchCommits, listRefs, readBlobs } from "../../checkout/store/read.ts";
import type { GitStore } from "../../checkout/store/store.ts";
import { draftCommit, type RefChange } from "../../checkout/store/write.ts";

// A snapshot that is no longer restored leaves the branches, where clones and build services would meet it.
// A remote names all its refs before every push, so the oldest snapshots then share a ref, as a commit's parents.

export const SNAPSHOTS_PER_REF = 64;
const SHARED = "refs/eslint-factory/shared-memory/";

type Snapshot = [ref: string, commit: string];

export const olderName = (branch: string): string => branch.replace("refs/heads/", "refs/eslint-factory/");

/** The changes that take `leaving` off the branches. `older` holds those that left before, oldest first. */
export async function retireSnapshots(
  store: GitStore,
  leaving: readonly Snapshot[],
  older: readonly Snapshot[],
  at: number,
): Promise<RefChange[]> {
  const moved = leaving.slice(0, SNAPSHOTS_PER_REF);
  const joined = older.length < 2 * SNAPSHOTS_PER_REF ? [] : older.slice(0, SNAPSHOTS_PER_REF);
  const commitsOf = (snapshots: readonly Snapshot[]): string[] => snapshots.map(([, commit]) => commit);
  await fetchCommits(store, commitsOf([...moved, ...joined]));

  const made = moved.map(([ref, commit]) => ({ ref: olderName(ref), commit }));
  const [parent, ...merged] = commitsOf(joined);
  if (parent) {
    const message = ["Older memory\n", ...joined.map((snapshot) => snapshot.join(" "))].join("\n");
    const commit = await draftCommit(store, { parent, merged, files: {}, message, at });
    made.push({ ref: SHARED + commit, commit });
  }
  const deleted = [...moved, ...joined].map(([ref]) => ({ ref, commit: undefined }));
  return [...made, ...deleted].map((change) => ({ ...change, optional: true }));
}

/** The commit of the snapshot whose ref ends, or once ended, in `-name`. */
export async function findSnapshot(store: GitStore, name: string): Promise<string | undefined> {
  const [own] = (await listRefs(store, [`*/claims/*-${name}`])).values();
  if (own) return own;
  const shared = [...(await listRefs(store, [`${SHARED}*`])).values()];
  await fetchCommits(store, shared);
  return new RegExp(`-${name} (\\w+)`).exec((await readBlobs(store, shared)).join("\n"))?.[1];
}
