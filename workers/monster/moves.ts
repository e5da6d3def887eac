import { GitError, gitRecords } from "../../checkout/git.ts";

/** What became of files between an earlier commit and the scanned one. */
export interface Moves {
  /** Undefined if the file is gone. */
  pathNow(file: string): string | undefined;
  /** Whether code may have moved to this file. */
  isNew(file: string): boolean;
}

export async function movesSince(
  root: string,
  commit: string,
  earlier: readonly string[],
): Promise<Map<string, Moves>> {
  const moves = new Map<string, Moves>();
  if (earlier.length === 0) return moves;
  const present = new Set(await gitRecords(root, ["ls-tree", "-r", "-z", "--name-only", commit]));
  for (const base of new Set(earlier)) {
    const changes = await changesBetween(root, base, commit);
    moves.set(base, {
      pathNow: (file) => (present.has(file) ? file : changes?.renamed.get(file)),
      isNew: (file) => changes?.added.has(file) ?? true,
    });
  }
  return moves;
}

/** Undefined if `base` is not there, as in a shallow clone or after a rewrite of history. */
async function changesBetween(
  root: string,
  base: string,
  commit: string,
): Promise<{ renamed: Map<string, string>; added: Set<string> } | undefined> {
  const changes = { renamed: new Map<string, string>(), added: new Set<string>() };
  try {
    const options = ["-r", "-z", "--name-status", "--find-renames", "--diff-filter=AR"];
    const records = await gitRecords(root, ["diff-tree", ...options, "--end-of-options", base, commit]);
    for (let index = 0; index < records.length;) {
      const [status, file = "", target = ""] = records.slice(index, index + 3);
      if (status === "A") changes.added.add(file);
      else changes.renamed.set(file, target);
      index += status === "A" ? 2 : 3;
    }
    return changes;
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}
