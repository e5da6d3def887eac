import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { onExit } from "signal-exit";
import { git } from "../../../checkout/git.ts";
import { ensureStore, inStore } from "../../queue/git-read.ts";
import type { GitStore } from "../host.ts";
import type { Client } from "./client.ts";
import type { GitHubRepository } from "./repository.ts";

export type Clone = Required<GitStore>;

let folder: string | undefined;
let clones = 0;

/** An empty bare clone, made on first use and gone when the process ends. Nothing cached can mislead it. */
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

/** The commit of each of the remote's branches that match, by name. This spends none of the API's allowance. */
export async function remoteBranches(clone: Clone, pattern: string): Promise<Map<string, string>> {
  const listing = await gitIn(clone, [
    "ls-remote",
    "--heads",
    "--",
    clone.remote.url,
    `refs/heads/${pattern}`,
  ]);
  return new Map(
    [...listing.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm)].map(([, commit = "", name = ""]) => [name, commit]),
  );
}

/** Brings commits with their files, and none of their history. */
export async function fetchCommits(clone: Clone, commits: readonly string[]): Promise<void> {
  await gitIn(clone, [
    "fetch",
    "--quiet",
    "--no-tags",
    "--no-auto-gc",
    "--depth=1",
    "--",
    clone.remote.url,
    ...commits,
  ]);
}
