import { rmSync, statSync } from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { factoryIdentity, git, GitError } from "../git.ts";
import type { GitStore } from "./store.ts";
import { ensureStore, inStore } from "./read.ts";

/** Paths to contents; `null` deletes. Other files of the parent stay. */
export type FileChanges = Record<string, string | Uint8Array | null>;

export interface StoreCommit {
  /** Where the ref must stand now. Undefined means that it must not exist. */
  parent: string | undefined;
  files: FileChanges;
  message: string;
  /** Unix milliseconds. */
  at: number;
}

/** Git holds a ref's lock for an instant. One this old was left by a process that was killed. */
const STALE_LOCK_MS = 15_000;

const lostRace =
  /Not updating|stale info|but expected|incorrect old value|reference already exists|File exists/;

/**
 * Commits files and moves a ref by compare-and-swap. Gives the new commit, or undefined if another writer
 * was first. If it throws, the ref may or may not have moved: read it.
 */
export async function commitFiles(
  store: GitStore,
  ref: string,
  change: StoreCommit,
): Promise<string | undefined> {
  await ensureStore(store);
  const { gitDir, remote } = store;
  // Use a separate ref, so that readers of the cache never see a commit that the remote has not accepted.
  const target = remote ? ref.replace(/^refs\//, "refs/candidates/") : ref;
  await waitOutLock(path.join(gitDir, `${target}.lock`));
  try {
    // Locally, this is the compare-and-swap: without --force, fast-import refuses a ref that has moved on.
    const commit = await git(
      gitDir,
      ["-c", "core.fsync=committed", "fast-import", "--quiet", "--done", ...(remote ? ["--force"] : [])],
      inStore(store, importStream(target, change)),
    );
    if (remote) {
      const lease = `--force-with-lease=${ref}:${change.parent ?? ""}`;
      await git(
        gitDir,
        ["push", "--quiet", "--no-signed", lease, "--", remote.url, `${commit}:${ref}`],
        inStore(store),
      );
    }
    return commit;
  } catch (error) {
    if (error instanceof GitError && lostRace.test(error.stderr)) return undefined;
    throw error;
  }
}

/** Packs loose objects once there are many. Each write stores the whole file, which packs down to a line. */
export async function tidyStore(store: GitStore): Promise<void> {
  const settings = ["gc.auto=1000", "gc.autoDetach=false", "gc.packRefs=false", "pack.windowMemory=32m"];
  const args = [...settings.flatMap((setting) => ["-c", setting]), "gc", "--auto", "--quiet"];
  // A failure is harmless: another process may be packing, and the next write tries again.
  await git(store.gitDir, args, inStore(store)).catch(() => {});
}

/** A locked ref does not mean that another writer won: it may never move, so wait for the lock here. */
async function waitOutLock(lock: string): Promise<void> {
  for (;;) {
    const made = statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
    if (made === undefined) return;
    if (Math.abs(Date.now() - made) > STALE_LOCK_MS) return rmSync(lock, { force: true });
    await setTimeout(20);
  }
}

function importStream(ref: string, { parent, files, message, at }: StoreCommit): Buffer {
  const data = (content: string | Uint8Array): (string | Uint8Array)[] => [
    `data ${Buffer.byteLength(content)}\n`,
    content,
    "\n",
  ];
  const { GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email } = factoryIdentity;
  const parts = [
    `commit ${ref}\nmark :1\ncommitter ${name} <${email}> ${Math.floor(at / 1000)} +0000\n`,
    ...data(`${message}\n`),
    parent === undefined ? "" : `from ${parent}\n`,
    ...Object.entries(files).flatMap(([file, content]) =>
      content === null
        ? [`D ${JSON.stringify(file)}\n`]
        : [`M 100644 inline ${JSON.stringify(file)}\n`, ...data(content)],
    ),
    "\nget-mark :1\ndone\n",
  ];
  return Buffer.concat(parts.map((part) => (typeof part === "string" ? Buffer.from(part) : part)));
}
