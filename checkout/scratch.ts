import { constants, copyFileSync, cpSync, existsSync, lstatSync, mkdirSync, rmSync } from "node:fs";
import path from "node:path";
import { withTempFolder } from "./cleanup.ts";
import { git, gitBytes, gitRecords } from "./git.ts";
import type { Repository } from "./repository.ts";
import { inPackages } from "./scan/places.ts";
import { generatedFiles, localFiles } from "./scratch/ignored-files.ts";
import { copyCommit, ignoreInCopy } from "./scratch/git-copy.ts";
import { copyPackages, retargetLinks } from "./scratch/package-copies.ts";
import { linkPackages } from "./scratch/packages.ts";
import { relocatePnp } from "./scratch/pnp.ts";

/**
 * Calls a function with a temporary checkout of `commit`: its history, installed packages and ignored build output.
 * It has its own index and refs, so nothing done there reaches the user's repository.
 * An `isolated` copy is for the user's own commands: it has packages of its own, and every git-ignored file.
 */
export function withScratchCopy<Result>(
  repository: Repository,
  commit: string,
  use: (copy: Repository) => Promise<Result>,
  { isolated = false } = {},
): Promise<Result> {
  return withTempFolder(async (folder) => {
    const source = repository.root;
    const root = path.join(folder, path.basename(source));
    const [committed, generated] = await Promise.all([
      copyCommit(source, commit, root),
      (isolated ? localFiles : generatedFiles)(repository),
    ]);
    const carried = await carry(source, root, generated);
    (isolated ? copyPackages : linkPackages)(source, root, committed);
    if (isolated) await retargetLinks(source, root, committed);
    await relocatePnp(source, root, committed, carried);
    return use({
      ...repository,
      root,
      gitDir: path.join(root, ".git"),
      copiedFrom: repository.copiedFrom ?? source,
    });
  });
}

/** Copied rather than linked, so that a build in the copy cannot write to the user's files. */
async function carry(source: string, root: string, files: readonly string[]): Promise<string[]> {
  const carried = files.filter((file) => {
    try {
      mkdirSync(path.join(root, file, ".."), { recursive: true });
      copyFileSync(
        path.join(source, file),
        path.join(root, file),
        constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE,
      );
      return true;
    } catch (error) {
      // The commit has its own file there, or a running build has just removed this one.
      if (["EEXIST", "ENOTDIR", "ENOENT", "EACCES"].includes((error as NodeJS.ErrnoException).code ?? ""))
        return false;
      throw error;
    }
  });
  // An uncommitted .gitignore may be all that hides some of them.
  const visible =
    carried.length > 0 ? await gitRecords(root, ["ls-files", "-z", "--others", "--exclude-standard"]) : [];
  await ignoreInCopy(
    root,
    visible.map((file) => `/${file.replace(/[\\*?[]/g, "\\$&")}`),
  );
  return carried;
}

/** Makes a copy of `commit` hold what another working tree has changed since, new files included. */
export async function copyChanges(source: string, copy: string, commit: string): Promise<void> {
  const listed = await Promise.all([
    gitRecords(source, ["diff-index", "-z", "--name-only", "--no-renames", "--ignore-submodules", commit]),
    gitRecords(source, ["ls-files", "-z", "--others", "--exclude-standard"]),
  ]);
  // A name that ends in a slash is another repository.
  for (const file of listed.flat().filter((name) => !name.endsWith("/") && !inPackages(name))) {
    const [from, to] = [path.join(source, file), path.join(copy, file)];
    rmSync(to, { force: true, recursive: true });
    if (existsSync(from) && !lstatSync(from).isDirectory()) cpSync(from, to, { verbatimSymlinks: true });
  }
}

/** For a scratch copy whose ESLint config is changed. Its scans would otherwise replace those of the real config. */
export const withOwnCache = (copy: Repository): Repository => ({
  ...copy,
  cacheDir: path.join(copy.gitDir, "cache"),
});

/** Puts a scratch copy back at a commit. */
export async function resetCopy(root: string, commit = "HEAD"): Promise<void> {
  await git(root, ["reset", "--hard", "--quiet", commit]);
  await git(root, ["clean", "--force", "-d", "--quiet"]);
}

/** What was changed or added under `paths` of a scratch copy, as a pull request's `patch`. */
export async function patchOf(copy: Repository, paths: readonly string[], since = "HEAD"): Promise<string> {
  await git(copy.root, ["add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul"], {
    input: paths.join("\0"),
    env: { GIT_LITERAL_PATHSPECS: "1" },
  });
  return String(await gitBytes(copy.root, ["diff-index", "--cached", "--patch", "--binary", since]));
}
