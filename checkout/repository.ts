import { statSync } from "node:fs";
import path from "node:path";
import { FactoryError } from "../plans/errors.ts";
import { git, GitError, gitIfPresent } from "./git.ts";

export interface Repository {
  /** The top of the working tree. */
  root: string;
  /** The git folder that all linked worktrees share. */
  gitDir: string;
  /** Where the local host keeps the ledger and outputs. */
  stateDir: string;
  /** Anything here may be deleted at any time. */
  cacheDir: string;
  /** For a scratch copy: the working tree whose installed packages it borrows. */
  copiedFrom?: string;
}

export async function openRepository(folder: string, cacheDir?: string): Promise<Repository> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new FactoryError("no_folder", `${folder} is not a folder.`, "Pass the repository's folder to -C.");
  }
  try {
    const lines = await git(folder, [
      "rev-parse",
      "--path-format=absolute",
      "--show-toplevel",
      "--git-common-dir",
    ]);
    // An older git repeats an option that it does not know, so this check costs no process.
    if (lines.startsWith("--path-format")) {
      throw new FactoryError(
        "old_git",
        `${await git(folder, ["--version"])} is too old.`,
        "Install git 2.31 or later.",
      );
    }
    const [root = "", gitDir = ""] = lines.split("\n").map((line) => path.resolve(line));
    const stateDir = path.join(gitDir, "eslint-factory");
    return { root, gitDir, stateDir, cacheDir: path.resolve(cacheDir ?? path.join(stateDir, "cache")) };
  } catch (error) {
    if (!(error instanceof GitError && /not a git repository|must be run in a work tree/.test(error.stderr)))
      throw error;
    throw new FactoryError(
      "not_a_repository",
      `${folder} is not a git repository with a working tree.`,
      "Run this inside your repository, or name it with -C DIR.",
    );
  }
}

export async function headCommit({ root }: Pick<Repository, "root">): Promise<string> {
  const commit = await gitIfPresent(root, ["rev-parse", "--verify", "--quiet", "HEAD^{commit}"]);
  if (commit) return commit;
  throw new FactoryError(
    "no_commits",
    "This repository has no commits.",
    "Commit your code first: the factory works on HEAD.",
  );
}
