import { fetchCommits, listRefs } from "../../../checkout/store/read.ts";
import type { Client } from "./client.ts";
import { gitIn, remoteTip, type Clone } from "./clone.ts";
import { GitHubError } from "./errors.ts";
import type { GitHubRepository } from "./repository.ts";

// GitHub dispatches a branch or a tag, never a commit. A tag would reach every clone and mislead `git describe`.
export const PIN_PREFIX = "eslint-factory/workers-";

const pinFor = (commit: string): string => PIN_PREFIX + commit.slice(0, 12);

export interface Pins {
  /** The branch that stands for `commit`, made if need be. The run's own `head_sha` is still checked. */
  branchAt(commit: string): Promise<string>;
  /** A commit already pinned whose `paths` are the same as at `commit`, or else `commit`. */
  equivalentOf(commit: string, paths: readonly string[]): Promise<string>;
  /** Deletes the branches of commits that are no longer wanted. A ruleset may forbid that, which does no harm. */
  prune(wanted: () => Promise<string[]>): Promise<void>;
}

export function pins({ octokit }: Client, { at }: GitHubRepository, clone: Clone): Pins {
  const made = new Set<string>();

  /** By ref. A pin branch that somebody moved to another commit is not one. */
  async function pinnedCommits(): Promise<[ref: string, commit: string][]> {
    const branches = await listRefs(clone, [`refs/heads/${PIN_PREFIX}*`]);
    return [...branches].filter(([ref, tip]) => ref.endsWith(pinFor(tip)));
  }

  return {
    async prune(wanted) {
      // A pin is made only once the ledger wants it, so the branches are read before the ledger.
      const pinned = await pinnedCommits();
      if (pinned.length < 2) return;
      const kept = await wanted();
      const deletions = pinned.filter(([, commit]) => !kept.includes(commit)).map(([ref]) => `:${ref}`);
      if (deletions.length > 0)
        await gitIn(clone, ["push", "--quiet", "--", clone.remote.url, ...deletions]).catch(() => {});
    },

    async branchAt(commit) {
      const branch = pinFor(commit);
      if (!made.has(commit) && !(await remoteTip(clone, branch))) {
        await octokit.rest.git
          .createRef({ ...at, ref: `refs/heads/${branch}`, sha: commit })
          .catch((error: unknown) => {
            if (!(error instanceof GitHubError && /already exists/.test(error.reason))) throw error;
          });
      }
      made.add(commit);
      return branch;
    },

    async equivalentOf(commit, paths) {
      const pinned = (await pinnedCommits()).map(([, commit]) => commit);
      if (pinned.length === 0 || pinned.includes(commit)) return commit;
      await fetchCommits(clone, [commit, ...pinned], { files: false });
      for (const candidate of pinned) {
        if (!(await gitIn(clone, ["diff-tree", "-r", "--name-only", candidate, commit, "--", ...paths])))
          return candidate;
      }
      return commit;
    },
  };
}
