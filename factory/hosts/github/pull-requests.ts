import { factoryIdentity } from "../../../checkout/git.ts";
import { commitPatch, tryPatch } from "../../../checkout/patch.ts";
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
import { signedCopyOf } from "./signed-commit.ts";

export const ALLOW_PULL_REQUESTS =
  'Turn on "Allow GitHub Actions to create and approve pull requests" under Settings, Actions, General.';

export interface PullRequests {
  gitDirWith(commit: string): Promise<string | undefined>;
  /** With `writer`, that client makes the commit, the branch and the pull request. */
  open(text: Text, change: BranchPatch, writer?: Client): Promise<Post>;
  /** Why GitHub would not have this branch or its pull request, once it has said so. */
  refusalOf(branch: string): string | undefined;
  hasConflicts(number: number): Promise<boolean>;
  /** Deletes a branch, unless somebody has added to its one commit, or amended it. */
  deleteUntouched(branch: string): Promise<void>;
  /** False once GitHub has said that this token may open none. Only an administrator could ask beforehand. */
  allowed(): boolean;
}

export function pullRequests(client: Client, repository: GitHubRepository): PullRequests {
  const { octokit } = client;
  const { at, defaultBranch } = repository;
  const clone = newClone(client, repository);
  const accepted = new Set<string>();
  const refusals = new Map<string, string>();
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

  const applied = (parent: string, patch: string): Promise<string> =>
    commitPatch(clone.gitDir, parent, patch, "Patch", factoryIdentity);

  /**
   * The default branch's tip, if the patch's files are there as they were. GitHub can take a branch that
   * is only behind on workflow files for one that changes them, and refuse it.
   */
  async function parentFor({ baseCommit, patch }: BranchPatch): Promise<string> {
    if (!(await gitDirWith(baseCommit))) {
      throw new FactoryError(
        "base_not_in_history",
        `${baseCommit} is not in the history of ${defaultBranch}.`,
        "Nothing was pushed. The next day starts from the branch as it is then.",
      );
    }
    const tip = (await remoteTip(clone, defaultBranch)) ?? baseCommit;
    if (tip === baseCommit) return tip;
    await fetchCommits(clone, [tip]);
    const moved = await gitIn(clone, [
      "diff-tree",
      "-r",
      "-z",
      "--name-only",
      "--no-renames",
      baseCommit,
      tip,
    ]);
    const changedSince = new Set(moved.split("\0"));
    const touched = await tryPatch(clone.gitDir, tip, patch);
    return touched?.every(({ path }) => !changedSince.has(path)) ? tip : baseCommit;
  }

  /** The tree of a branch's commit and its parent, if it is one commit on the default branch's history. */
  async function soleCommit(commit: string): Promise<{ tree: string; parent: string } | undefined> {
    await fetchCommits(clone, [commit]);
    const header = await gitIn(clone, ["cat-file", "commit", commit]);
    const [, tree, parent] = /^tree (\w+)\nparent (\w+)\nauthor /.exec(header) ?? [];
    return tree && parent && (await gitDirWith(parent)) ? { tree, parent } : undefined;
  }

  /** Gives the branch's commit. A branch that a crash left behind is used if it holds exactly this change. */
  async function makeBranch(change: BranchPatch, title: string, writer: Client): Promise<string> {
    const { branch, patch } = change;
    const parent = await parentFor(change);
    const present = await remoteTip(clone, branch);
    if (present === undefined) {
      const message = inert(title, { plain: true });
      const sha = await signedCopyOf(writer, repository, clone, await applied(parent, patch), message);
      await writer.octokit.rest.git.createRef({ ...at, ref: `refs/heads/${branch}`, sha });
      return sha;
    }
    const found = await soleCommit(present);
    const expected =
      found && (await tryPatch(clone.gitDir, found.parent, patch)) && (await applied(found.parent, patch));
    if (found && expected && (await gitIn(clone, ["rev-parse", `${expected}^{tree}`])) === found.tree)
      return present;
    throw new FactoryError(
      "branch_taken",
      `${branch} already holds another change.`,
      "It was left as it is.",
    );
  }

  /** The lease keeps a branch that somebody has added to meanwhile. */
  async function deleteBranch(branch: string, commit: string): Promise<void> {
    const ref = `refs/heads/${branch}`;
    await gitIn(clone, [
      "push",
      "--quiet",
      `--force-with-lease=${ref}:${commit}`,
      "--",
      clone.remote.url,
      `:${ref}`,
    ]);
  }

  async function open(text: Text, change: BranchPatch, writer = client): Promise<Post> {
    const commit = await makeBranch(change, unguarded(text.title), writer).catch((error: unknown) => {
      // Asking again would get the same answer, unless the branch exists now or a rate limit will pass.
      const isLasting =
        error instanceof GitHubError && ["github_denied", "github_refused"].includes(error.code);
      if (isLasting && !/already exists/.test(error.reason)) refusals.set(change.branch, error.message);
      throw error;
    });
    try {
      const { data } = await writer.octokit.rest.pulls.create({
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
      // Otherwise each day would leave another branch.
      await deleteBranch(change.branch, commit);
      throw new FactoryError(
        "pull_requests_not_allowed",
        "GitHub Actions may not open pull requests here.",
        ALLOW_PULL_REQUESTS,
      );
    }
  }

  async function deleteUntouched(branch: string): Promise<void> {
    const commit = await remoteTip(clone, branch);
    if (!commit || !(await soleCommit(commit))) return;
    // Whoever amends the commit becomes its committer.
    const committer = await gitIn(clone, ["log", "-1", "--format=%cn", commit]);
    if (/^GitHub\b/.test(committer)) await deleteBranch(branch, commit);
  }

  /** `mergeable` is null until GitHub has tried the merge, which this request starts. The next day then knows. */
  async function hasConflicts(number: number): Promise<boolean> {
    const found = await octokit.rest.pulls.get({ ...at, pull_number: number }).catch(absentOn(404));
    return found?.data.mergeable === false && found.data.commits === 1;
  }

  return {
    hasConflicts,
    gitDirWith,
    open,
    deleteUntouched,
    allowed: () => allowed,
    refusalOf: (branch) => refusals.get(branch),
  };
}
