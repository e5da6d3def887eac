import { mkdtemp, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { gitRemote } from "../../factory/hosts/git-remote.ts";
import { readHistory, type History } from "../../factory/queue/history.ts";
import { FactoryError } from "../../plans/errors.ts";
import { timelineOf } from "../attempts.ts";
import type { GradeRequest } from "../contract.ts";
import { findHashedPath } from "./hashed-path.ts";
import type { Terms } from "./terms.ts";

/** Calls `use` with the ledger that knows a run: the one that the caller names, the adopter's local one, or GitHub's. */
export async function withLedger<Result>(
  { ledger: { branch, localStore } }: Terms,
  { run, config }: GradeRequest,
  use: (history: History) => Promise<Result>,
): Promise<Result> {
  if (config?.ledger) return use(await readHistory({ gitDir: config.ledger.gitDir }, config.ledger.branch));

  const gitDir = localStore && findHashedPath(localStore);
  const local = gitDir && (await readHistory({ gitDir }, branch));
  if (local && timelineOf(local.commits).attempts.some(({ runId }) => runId === run.id)) return use(local);

  const { GH_TOKEN, GH_HOST, GITHUB_SERVER_URL } = process.env;
  if (!GH_TOKEN) {
    throw new FactoryError(
      "no_ledger",
      `No local ledger has run ${run.id}.`,
      "Set GH_TOKEN to look on GitHub.",
    );
  }
  const server = GITHUB_SERVER_URL?.replace(/\/+$/, "") || `https://${GH_HOST || "github.com"}`;
  const folder = await mkdtemp(path.join(os.tmpdir(), "eslint-factory-"));
  try {
    const store = {
      gitDir: path.join(folder, "ledger.git"),
      remote: gitRemote(server, run.repository, GH_TOKEN),
    };
    return await use(await readHistory(store, branch));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
