import { existsSync } from "node:fs";
import { symlink } from "node:fs/promises";
import path from "node:path";
import { withTempFolder } from "./cleanup.ts";
import { git, gitBytes } from "./git.ts";
import type { Repository } from "./repository.ts";

/**
 * Lends a disposable checkout of `commit`, with its history and the installed dependencies.
 * It has its own index and refs, so nothing done there reaches the user's repository.
 */
export function withScratchCopy<Result>(
  repository: Repository,
  commit: string,
  use: (copy: Repository) => Promise<Result>,
): Promise<Result> {
  return withTempFolder(async (folder) => {
    const root = path.join(folder, path.basename(repository.root));
    await git(folder, ["clone", "--quiet", "--shared", "--no-checkout", repository.root, root]);
    await git(root, ["checkout", "--quiet", "--detach", commit]);
    const modules = path.join(repository.root, "node_modules");
    if (existsSync(modules)) await symlink(modules, path.join(root, "node_modules"), "junction");
    return use({ ...repository, root, gitDir: path.join(root, ".git") });
  });
}

/** What was changed or added under `paths` of a scratch copy, as a pull request's `patch`. */
export async function patchOf(copy: Repository, paths: readonly string[]): Promise<string> {
  await git(copy.root, ["add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul"], {
    input: paths.join("\0"),
    env: { GIT_LITERAL_PATHSPECS: "1" },
  });
  return String(await gitBytes(copy.root, ["diff-index", "--cached", "--patch", "--binary", "HEAD"]));
}
