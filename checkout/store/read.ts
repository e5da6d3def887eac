import { statSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import path from "node:path";
import { readObjects } from "../blobs.ts";
import { git, GitError, gitIfPresent, gitRecords, type GitOptions } from "../git.ts";
import { FactoryError } from "../../plans/errors.ts";
import type { GitStore } from "./store.ts";

const WHOLE_HISTORY = 2 ** 31 - 1;

/** The store often lies inside the user's `.git`, so git must never go looking for a repository. */
export function inStore({ gitDir, remote }: GitStore, input?: GitOptions["input"]): GitOptions {
  return { input, env: { ...remote?.env, GIT_DIR: gitDir } };
}

const exists = (file: string): boolean => statSync(file, { throwIfNoEntry: false }) !== undefined;

/** Builds the repository in a temporary folder and renames it, so that a crash cannot leave half of one. */
export async function ensureStore({ gitDir }: GitStore): Promise<void> {
  if (exists(gitDir)) return;
  await mkdir(path.dirname(gitDir), { recursive: true });
  const draft = await mkdtemp(`${gitDir}-new-`);
  try {
    // Both defaults change in git 3. GitHub serves SHA-1, and stale locks are found as files.
    await git(draft, ["init", "--quiet", "--bare", "--template=", "--object-format=sha1", "."], {
      env: { GIT_DEFAULT_REF_FORMAT: "files" },
    });
    await rename(draft, gitDir);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    if (!exists(gitDir)) throw error;
  }
}

/**
 * The commit that a full ref name points at, or undefined if there is provably no such ref.
 * A remote's ref is fetched first: only its tip, unless `history` is set.
 */
export async function readRef(
  store: GitStore,
  ref: string,
  { history = false } = {},
): Promise<string | undefined> {
  if (store.remote) {
    if (!(await fetchRef(store, store.remote.url, ref, history ? WHOLE_HISTORY : 1))) return undefined;
  } else if (!exists(store.gitDir)) {
    return undefined;
  }
  // Git reports a damaged ref as absent. Check for its file first, or a ref created just now would look damaged.
  const hasFile = exists(path.join(store.gitDir, ref));
  const commit = await gitIfPresent(store.gitDir, ["rev-parse", "--verify", "--quiet", ref], inStore(store));
  if (commit === undefined && hasFile) throw unreadable(ref, store.gitDir, "the ref is damaged");
  return commit;
}

async function fetchRef(store: GitStore, url: string, ref: string, depth: number): Promise<boolean> {
  try {
    await fetchFrom(store, url, [`+${ref}:${ref}`], [`--depth=${depth}`]);
    return true;
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (error.stderr.includes("couldn't find remote ref")) return false;
    throw unreadable(ref, "the remote", error.stderr.trim());
  }
}

/** Makes commits readable, without their history. A local store has them already. */
export async function fetchCommits(
  store: GitStore,
  commits: readonly string[],
  { files = true } = {},
): Promise<void> {
  if (store.remote && commits.length > 0)
    await fetchFrom(store, store.remote.url, commits, [
      "--depth=1",
      ...(files ? [] : ["--filter=blob:none"]),
    ]);
}

/** The last fetch into each store. Git refuses a second shallow fetch while one is running. */
const fetches = new WeakMap<GitStore, Promise<unknown>>();

async function fetchFrom(
  store: GitStore,
  url: string,
  wanted: readonly string[],
  flags: string[],
): Promise<void> {
  await ensureStore(store);
  const quietly = ["--quiet", "--no-tags", "--no-auto-gc", "--no-write-fetch-head"];
  const fetch = (): Promise<string> =>
    git(store.gitDir, ["fetch", ...quietly, ...flags, "--", url, ...wanted], inStore(store));
  const turn = (fetches.get(store) ?? Promise.resolve()).then(fetch, fetch);
  fetches.set(store, turn);
  await turn;
}

function unreadable(ref: string, place: string, why: string): FactoryError {
  return new FactoryError(
    "store_unreadable",
    `${ref} could not be read from ${place}: ${why}`,
    "Nothing was changed. Check that the repository is intact and that you may read it, then try again.",
  );
}

/** The content of each `COMMIT:PATH`, or undefined where there is none, from one git process. */
export function readBlobs(store: GitStore, names: readonly string[]): Promise<(Buffer | undefined)[]> {
  return readObjects(store.gitDir, names, inStore(store));
}

/** The files under a folder at a commit, relative to that folder. */
export async function listFolder(store: GitStore, commit: string, folder: string): Promise<string[]> {
  const paths = await gitRecords(
    store.gitDir,
    ["ls-tree", "-r", "-z", "--name-only", commit, `${folder}/`],
    inStore(store),
  );
  return paths.map((entry) => entry.slice(folder.length + 1));
}

/** The commit of each ref that matches a pattern, by full name. On GitHub this spends none of the API's allowance. */
export async function listRefs(store: GitStore, patterns: readonly string[]): Promise<Map<string, string>> {
  if (store.remote) await ensureStore(store);
  else if (!exists(store.gitDir)) return new Map();
  // Without --heads a server sends every pull request's ref too, whatever the pattern.
  const only = patterns.every((pattern) => pattern.startsWith("refs/heads/")) ? ["--heads"] : [];
  const place = store.remote?.url ?? store.gitDir;
  const listing = await git(store.gitDir, ["ls-remote", ...only, "--", place, ...patterns], inStore(store));
  return new Map([...listing.matchAll(/^(\w+)\t(.+)$/gm)].map(([, commit = "", ref = ""]) => [ref, commit]));
}
