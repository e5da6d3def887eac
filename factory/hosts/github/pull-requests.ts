import { factoryIdentity } from "../../../checkout/git.ts";
import { commitPatch } from "../../../checkout/patch.ts";
import { fetchCommits } from "../../../checkout/store/read.ts";
import { FactoryError } from "../../../plans/errors.ts";
import type { BranchPatch } from "../tracker.ts";
import type { Client } from "./client.ts";
import { gitIn, newClone, remoteTip } from "./clone.ts";
import { absentOn, GitHubError } from "./errors.ts";
import { inert, unguarded } from "./inert.ts";
import type { Text } from "./marker.ts";
import type { Post } from "./post.ts";
import type { GitHubRepository } from "./repository.ts";

export const ALLOW_PULL_REQUESTS =
  'Turn on "Allow GitHub Actions to create and approve pull requests" under Settings, Actions, General.';

export interface PullRequests {
  gitDirWith(commit: string): Promise<string | undefined>;
  open(text: Text, change: BranchPatch): Promise<Post>;
  /** False once GitHub has said that this token may open none. Only an administrator could ask beforehand. */
  allowed(): boolean;
}

export function pullRequests(client: Client, repository: GitHubRepository): PullRequests {
  const { octokit } = client;
  const { at, defaultBranch } = repository;
  const clone = newClone(client, repository);
  const accepted = new Set<string>();
  let allowed = true;

  /** GitHub serves any fork's commits too. A branch that began at one would carry that fork's changes. */
  async function isInHistory(commit: string): Promise<boolean> {
    const head = await remoteTip(clone, defaultBranch);
    if (head === undefined || head === commit) return head === commit;
    const comparison = await octokit.rest.repos
      .compareCommitsWithBasehead({ ...at, basehead: `${commit}...${head}`, per_page: 1 })
      .catch(absentOn(404, 422));
    return comparison?.data.merge_base_commit.sha === commit;
  }

  async function gitDirWith(commit: string): Promise<string | undefined> {
    if (!accepted.has(commit)) {
      if (!(await isInHistory(commit))) return undefined;
      await fetchCommits(clone, [commit]);
      accepted.add(commit);
    }
    return clone.gitDir;
  }

  /** The same change always gives the same commit, so pushing again after a crash changes nothing. */
  async function push({ branch, baseCommit, patch }: BranchPatch, title: string): Promise<string> {
    if (!(await gitDirWith(baseCommit))) {
      throw new FactoryError(
        "base_not_in_history",
        `${baseCommit} is not in the history of ${defaultBranch}.`,
        "Nothing was pushed. The next day starts from the branch as it is then.",
      );
    }
    const date = await gitIn(clone, ["show", "--no-patch", "--format=%cI", baseCommit]);
    const identity = { ...factoryIdentity, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    const commit = await commitPatch(
      clone.gitDir,
      baseCommit,
      patch,
      inert(title, { plain: true }),
      identity,
    );
    await gitIn(clone, [
      "push",
      "--quiet",
      "--no-signed",
      "--",
      clone.remote.url,
      `${commit}:refs/heads/${branch}`,
    ]);
    return commit;
  }

  async function open(text: Text, change: BranchPatch): Promise<Post> {
    const commit = await push(change, unguarded(text.title));
    try {
      const { data } = await octokit.rest.pulls.create({
        ...at,
        ...text,
        head: change.branch,
        base: defaultBranch,
        draft: true,
      });
      const { number, node_id: nodeId, html_url: url, user } = data;
      const createdAt = Date.parse(data.created_at);
      return {
        ...text,
        kind: "pull_request",
        number,
        nodeId,
        url,
        author: user.login,
        status: "open",
        createdAt,
        updatedAt: createdAt,
        comments: 0,
      };
    } catch (error) {
      if (!(error instanceof GitHubError && /not permitted to create/i.test(error.reason))) throw error;
      allowed = false;
      // Otherwise each day would leave another branch. The lease keeps one that somebody has added to.
      const ref = `refs/heads/${change.branch}`;
      await gitIn(clone, [
        "push",
        "--quiet",
        `--force-with-lease=${ref}:${commit}`,
        "--",
        clone.remote.url,
        `:${ref}`,
      ]);
      throw new FactoryError(
        "pull_requests_not_allowed",
        "GitHub Actions may not open pull requests here.",
        ALLOW_PULL_REQUESTS,
      );
    }
  }

  return { gitDirWith, open, allowed: () => allowed };
}
