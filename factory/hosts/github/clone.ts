import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { onExit } from "signal-exit";
import { git } from "../../../checkout/git.ts";
import { ensureStore, inStore } from "../../../checkout/store/read.ts";
import type { GitStore } from "../../../checkout/store/store.ts";
import type { Client } from "./client.ts";
import type { GitHubRepository } from "./repository.ts";

export type Clone = Required<GitStore>;

let folder: string | undefined;
let clones = 0;

/** An empty bare clone, made on first use and gone when the process ends. It never holds stale refs. */
export function newClone(client: Client, { identity }: GitHubRepository): Clone {
  if (!folder) {
    const made = (folder = mkdtempSync(path.join(os.tmpdir(), "eslint-factory-")));
    onExit(() => rmSync(made, { recursive: true, force: true, maxRetries: 5 }), { alwaysLast: true });
  }
  return { gitDir: path.join(folder, `${++clones}.git`), remote: client.remote(identity.repository) };
}

export async function gitIn(clone: Clone, args: readonly string[]): Promise<string> {
  await ensureStore(clone);
  return git(clone.gitDir, args, inStore(clone));
}

/** The commit of each of the remote's refs that match, by full name. This spends none of the API's allowance. */
export async function remoteRefs(clone: Clone, pattern: string): Promise<Map<string, string>> {
  // Without --heads the server sends every pull request's ref too, whatever the pattern.
  const only = pattern.startsWith("refs/heads/") ? ["--heads"] : [];
  const listing = await gitIn(clone, ["ls-remote", ...only, "--", clone.remote.url, pattern]);
  return new Map([...listing.matchAll(/^(\w+)\t(.+)$/gm)].map(([, commit = "", ref = ""]) => [ref, commit]));
}

export async function remoteTip(clone: Clone, branch: string): Promise<string | undefined> {
  const ref = `refs/heads/${branch}`;
  return (await remoteRefs(clone, ref)).get(ref);
}

/** Brings commits and none of their history. */
export async function fetchCommits(
  clone: Clone,
  commits: readonly string[],
  { files = true } = {},
): Promise<void> {
  await gitIn(clone, [
    "fetch",
    "--quiet",
    "--no-tags",
    "--no-auto-gc",
    "--depth=1",
    ...(files ? [] : ["--filter=blob:none"]),
    "--",
    clone.remote.url,
    ...commits,
  ]);
}
