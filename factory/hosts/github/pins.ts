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
}

export function pins({ octokit }: Client, { at }: GitHubRepository, clone: Clone): Pins {
  const made = new Set<string>();
  return {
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
      const branches = [...(await listRefs(clone, [`refs/heads/${PIN_PREFIX}*`]))];
      // Ignore a pin branch that somebody moved to another commit.
      const pinned = branches.filter(([ref, tip]) => ref.endsWith(pinFor(tip))).map(([, tip]) => tip);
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
