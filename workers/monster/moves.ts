import { GitError, gitRecords } from "../../checkout/git.ts";

/** What became of files between an earlier commit and the scanned one. */
export interface Moves {
  /** Undefined if the file is gone. */
  pathNow(file: string): string | undefined;
  /** Whether the same code in `to` is likely to have come from `from`, rather than be a look-alike. */
  mayHaveMoved(from: string, to: string): boolean;
}

/** Gives the moves since a base commit. Without a base, only code from a deleted file counts as moved. */
export async function openHistory(root: string, commit: string): Promise<(base?: string) => Promise<Moves>> {
  const present = new Set(await gitRecords(root, ["ls-tree", "-r", "-z", "--name-only", commit]));
  const diffs = new Map<string | undefined, Changes | undefined>();
  return async (base) => {
    if (base !== undefined && !diffs.has(base)) diffs.set(base, await changesBetween(root, base, commit));
    const changes = diffs.get(base);
    return {
      pathNow: (file) => (present.has(file) ? file : changes?.renamed.get(file)),
      mayHaveMoved: (from, to) => changes?.added.has(to) ?? !present.has(from),
    };
  };
}

/** Leaves out code that moved from a file that is still there. */
export function renamesOnly({ pathNow, mayHaveMoved }: Moves): Moves {
  return { pathNow, mayHaveMoved: (from, to) => pathNow(from) === undefined && mayHaveMoved(from, to) };
}

interface Changes {
  renamed: Map<string, string>;
  added: Set<string>;
}

/** Undefined if `base` is not there, as in a shallow clone or after a rewrite of history. */
async function changesBetween(root: string, base: string, commit: string): Promise<Changes | undefined> {
  const changes: Changes = { renamed: new Map(), added: new Set() };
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
