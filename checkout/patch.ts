import path from "node:path";
import { withTempFolder } from "./cleanup.ts";
import { factoryIdentity, git, GitError, gitRecords, type GitOptions } from "./git.ts";

export interface ChangedFile {
  path: string;
  /** Git modes, such as 100644; 000000 where the file is absent. */
  before: string;
  after: string;
}

// The user's apply settings must not reject or rewrite a patch that was verified as it stands.
const apply = ["apply", "--cached", "--whitespace=nowarn", "--no-ignore-whitespace"];

/** Calls a function with a temporary index of `commit`. With `quarantine`, new objects are temporary too. */
function withIndexOf<Result>(
  gitDir: string,
  commit: string,
  quarantine: boolean,
  use: (options: GitOptions) => Promise<Result>,
): Promise<Result> {
  return withTempFolder(async (folder) => {
    const env = {
      GIT_DIR: gitDir,
      GIT_INDEX_FILE: path.join(folder, "index"),
      ...(quarantine && {
        GIT_OBJECT_DIRECTORY: folder,
        // Quoted, because a bare colon would separate two paths.
        GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(path.join(gitDir, "objects")),
      }),
    };
    await git(gitDir, ["read-tree", commit], { env });
    return use({ env });
  });
}

/** What git would really change, whatever the patch claims. Undefined if it does not apply. Writes nothing. */
export function tryPatch(
  gitDir: string,
  commit: string,
  patch: string,
  { reverse = false, contextLines }: { reverse?: boolean; contextLines?: number } = {},
): Promise<ChangedFile[] | undefined> {
  return withIndexOf(gitDir, commit, true, async (options) => {
    try {
      const flags = [...(reverse ? ["--reverse"] : []), ...(contextLines ? [`-C${contextLines}`] : [])];
      await git(gitDir, [...apply, ...flags], { ...options, input: patch });
    } catch (error) {
      if (error instanceof GitError) return undefined;
      throw error;
    }
    const records = await gitRecords(
      gitDir,
      ["diff-index", "--cached", "--raw", "--no-renames", "-z", commit],
      options,
    );
    return records.flatMap((record, index) => {
      const [before = "", after = ""] = record.slice(1).split(" ");
      return index % 2 === 0 ? [{ path: records[index + 1] ?? "", before, after }] : [];
    });
  });
}

/** Commits a patch on top of `commit` without a working tree, and moves no ref. */
export function commitPatch(
  gitDir: string,
  commit: string,
  patch: string,
  message: string,
  identity: NodeJS.ProcessEnv,
): Promise<string> {
  return withIndexOf(gitDir, commit, false, async (options) => {
    await git(gitDir, apply, { ...options, input: patch });
    const tree = await git(gitDir, ["write-tree"], options);
    return git(gitDir, ["commit-tree", "--no-gpg-sign", "-p", commit, tree], {
      input: message,
      env: { ...options.env, ...identity },
    });
  });
}

/** The user's own, if git knows one. */
export async function commitIdentity({ root }: { root: string }): Promise<NodeJS.ProcessEnv> {
  try {
    await Promise.all(["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"].map((name) => git(root, ["var", name])));
    return {};
  } catch (error) {
    if (error instanceof GitError) return factoryIdentity;
    throw error;
  }
}
