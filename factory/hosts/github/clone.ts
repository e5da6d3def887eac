import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { onExit } from "signal-exit";
import { git } from "../../../checkout/git.ts";
import { ensureStore, inStore, listRefs } from "../../../checkout/store/read.ts";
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

export async function remoteTip(clone: Clone, branch: string): Promise<string | undefined> {
  const ref = `refs/heads/${branch}`;
  return (await listRefs(clone, [ref])).get(ref);
}
