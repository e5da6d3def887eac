import { existsSync } from "node:fs";
import { copyFile, readFile } from "node:fs/promises";
import path from "node:path";
import { readObjects } from "../blobs.ts";
import { git, gitRecords } from "../git.ts";

/** A file that may differ from the base. It lacks `from` if it is new, and `to` if it is gone. */
export interface Change {
  from?: string;
  to?: string;
  /** Its content in the base. */
  blob?: string;
}

export interface ChangedText extends Change {
  before: string;
  after: string;
}

/** How the working tree differs from a commit, with renames, whether or not they are staged. */
export async function changesSince(
  root: string,
  commit: string,
  untracked: readonly string[],
): Promise<Change[]> {
  const changes = await diffIndex(root, commit);
  if (untracked.length === 0 || changes.every(({ to }) => to))
    return [...changes, ...untracked.map((to) => ({ to }))];

  // Git pairs only files that an index lists, so the untracked ones go into a copy of the user's.
  const { withTempFolder } = await import("../cleanup.ts");
  return withTempFolder(async (folder) => {
    const env = { GIT_INDEX_FILE: path.join(folder, "index"), GIT_LITERAL_PATHSPECS: "1" };
    const index = path.resolve(root, await git(root, ["rev-parse", "--git-path", "index"]));
    if (existsSync(index)) await copyFile(index, env.GIT_INDEX_FILE);
    const add = ["add", "--intent-to-add", "--sparse", "--pathspec-from-file=-", "--pathspec-file-nul"];
    await git(root, add, { env, input: untracked.join("\0") });
    return diffIndex(root, commit, env);
  });
}

async function diffIndex(root: string, commit: string, env?: NodeJS.ProcessEnv): Promise<Change[]> {
  const list = ["diff-index", "-z", "--raw", "--find-renames", "-l0", "--ignore-submodules", commit, "--"];
  const records = (await gitRecords(root, list, { env })).values();
  return Array.from(records, (record) => {
    const [, , blob, , status = ""] = record.split(" ");
    const file = records.next().value;
    if (status === "A") return { to: file };
    if (status === "D") return { from: file, blob };
    return { from: file, to: status.startsWith("R") ? records.next().value : file, blob };
  });
}

/** Both texts of each change. A file that git lists only for its timestamp is left out. */
export async function readChanges(root: string, changes: readonly Change[]): Promise<ChangedText[]> {
  const old = changes.filter(({ blob }) => blob);
  const blobs = await readObjects(
    root,
    old.map(({ blob = "" }) => blob),
  );
  const earlier = new Map(old.map((change, index) => [change, blobs[index]]));
  const textOf = (bytes?: Buffer): string => String(bytes ?? "").replace(/^\uFEFF/, "");
  const texts: ChangedText[] = [];
  for (const change of changes) {
    const bytes = change.to === undefined ? undefined : await readFile(path.join(root, change.to));
    texts.push({ ...change, before: textOf(earlier.get(change)), after: textOf(bytes) });
  }
  return texts.filter(({ from, to, before, after }) => from !== to || before !== after);
}
