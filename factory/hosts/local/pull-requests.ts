import { git, gitIfPresent } from "../../../checkout/git.ts";
import { commitIdentity, commitPatch, tryPatch } from "../../../checkout/patch.ts";
import type { Repository } from "../../../checkout/repository.ts";
import { FactoryError } from "../../../plans/errors.ts";
import type { BranchPatch } from "../tracker.ts";
import type { DefaultBranch } from "./default-branch.ts";
import type { LocalOutput, OutputFiles } from "./output-files.ts";

const COMMITS_SEARCHED = 10;

export async function resolveCommit({ root }: Repository, name: string): Promise<string | undefined> {
  return gitIfPresent(root, ["rev-parse", "--verify", "--quiet", `${name}^{commit}`]);
}

/** Makes a pull request's branch, unless it exists. The working tree and other branches are not touched. */
export async function makeBranch(
  repository: Repository,
  files: OutputFiles,
  { number, title, change }: LocalOutput,
): Promise<{ branch: string; commit: string; created: boolean }> {
  if (!change)
    throw new FactoryError(
      "not_a_pull_request",
      `Output ${number} is not a pull request.`,
      `Read it with \`eslint-factory show ${number}\`.`,
    );
  const { commit, created } = await ensureBranch(
    repository,
    { ...change, patch: files.patch(number) },
    title,
  );
  if (created) files.update(number, { change: { ...change, appliedAs: commit } });
  return { branch: change.branch, commit, created };
}

export async function ensureBranch(
  repository: Repository,
  { branch, baseCommit, patch }: BranchPatch,
  title: string,
): Promise<{ commit: string; created: boolean }> {
  const existing = await resolveCommit(repository, `refs/heads/${branch}`);
  if (existing) return { commit: existing, created: false };

  // History may have been rewritten and pruned since; the patch often still fits HEAD.
  const base =
    (await resolveCommit(repository, baseCommit)) ?? (await git(repository.root, ["rev-parse", "HEAD"]));
  const commit = await commitPatch(repository.gitDir, base, patch, title, await commitIdentity(repository));
  await git(repository.root, ["update-ref", `refs/heads/${branch}`, commit, ""]);
  return { commit, created: true };
}

/** Whether a pull request's change is on the default branch: merged, squashed, or its new files adopted with edits. */
export async function hasLanded(
  repository: Repository,
  files: OutputFiles,
  { number, change }: LocalOutput,
  { name, commit: head }: DefaultBranch,
): Promise<boolean> {
  if (!change || change.baseCommit === head) return false;
  const { root, gitDir } = repository;
  // Trying the branch out is not merging it.
  if (name ? name === change.branch : head === change.appliedAs) return false;

  const applied = change.appliedAs && (await resolveCommit(repository, change.appliedAs));
  if (applied && (await gitIfPresent(root, ["merge-base", "--is-ancestor", applied, head])) !== undefined)
    return true;

  // A lost patch must not stop a person from listing or dismissing its output.
  const patch = files.patchIfIntact(number);
  if (patch === undefined || (await tryPatch(gitDir, head, patch))) return false;
  if (await tryPatch(gitDir, head, patch, { reverse: true })) return true;

  const base = await resolveCommit(repository, change.baseCommit);
  const changed = (base && (await tryPatch(gitDir, base, patch))) || [];
  if (changed.length === 0) return false;
  // A squashed or rebased change may have been edited since.
  const touching = await git(
    root,
    ["rev-list", "--reverse", `${base}..${head}`, "--", ...changed.map((file) => file.path)],
    {
      env: { GIT_LITERAL_PATHSPECS: "1" },
    },
  );
  for (const commit of touching.split("\n").filter(Boolean).slice(0, COMMITS_SEARCHED)) {
    if (await tryPatch(gitDir, commit, patch, { reverse: true })) return true;
  }

  const added = changed.filter((file) => Number(file.before) === 0).map((file) => `${head}:${file.path}\n`);
  return (
    added.length > 0 &&
    !/ missing$/m.test(await git(root, ["cat-file", "--batch-check"], { input: added.join("") }))
  );
}

/** Whether a pull request no longer fits the default branch. A branch that a person has added to is theirs to merge. */
export async function hasConflicts(
  repository: Repository,
  files: OutputFiles,
  { number, change }: LocalOutput,
  { commit: head }: DefaultBranch,
): Promise<boolean> {
  const patch = files.patchIfIntact(number);
  if (!change || patch === undefined || change.baseCommit === head) return false;
  const tip = await resolveCommit(repository, `refs/heads/${change.branch}`);
  if (tip && tip !== change.appliedAs) return false;
  // A merge needs one unchanged line beside each edit.
  return !(await tryPatch(repository.gitDir, head, patch, { contextLines: 1 }));
}
