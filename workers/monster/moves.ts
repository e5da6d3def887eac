import { GitError, gitRecords } from "../../checkout/git.ts";

/** What became of files between an earlier commit and the scanned one. */
export interface Moves {
  /** Undefined if the file is gone. */
  pathNow(file: string): string | undefined;
  /** Whether the same code in `to` is likely to have come from `from`, rather than be a look-alike. */
  mayHaveMoved(from: string, to: string): boolean;
}

export interface Changes {
  /** From the old path to the new. */
  renamed: Map<string, string>;
  added: Set<string>;
  modified: Set<string>;
  deleted: Set<string>;
}

export interface History {
  /** Undefined if `base` is not there, as in a shallow clone or after a rewrite of history. */
  changesSince(base: string): Promise<Changes | undefined>;
  /** Without a base, only code from a deleted file counts as moved. */
  movesSince(base?: string): Promise<Moves>;
}

export async function openHistory(root: string, commit: string): Promise<History> {
  const present = new Set(await gitRecords(root, ["ls-tree", "-r", "-z", "--name-only", commit]));
  const diffs = new Map<string, Changes | undefined>();
  const changesSince: History["changesSince"] = async (base) => {
    if (!diffs.has(base)) diffs.set(base, await changesBetween(root, base, commit));
    return diffs.get(base);
  };
  return {
    changesSince,
    async movesSince(base) {
      const changes = base === undefined ? undefined : await changesSince(base);
      return {
        pathNow: (file) => (present.has(file) ? file : changes?.renamed.get(file)),
        mayHaveMoved: (from, to) => changes?.added.has(to) ?? !present.has(from),
      };
    },
  };
}

/** Leaves out code that moved from a file that is still there. */
export function renamesOnly({ pathNow, mayHaveMoved }: Moves): Moves {
  return { pathNow, mayHaveMoved: (from, to) => pathNow(from) === undefined && mayHaveMoved(from, to) };
}

async function changesBetween(root: string, base: string, commit: string): Promise<Changes | undefined> {
  const changes: Changes = { renamed: new Map(), added: new Set(), modified: new Set(), deleted: new Set() };
  const byStatus: Record<string, Set<string>> = { A: changes.added, M: changes.modified, D: changes.deleted };
  try {
    const options = ["-r", "-z", "--name-status", "--find-renames", "--diff-filter=AMDR"];
    const records = await gitRecords(root, ["diff-tree", ...options, "--end-of-options", base, commit]);
    for (let index = 0; index < records.length;) {
      const [status = "", file = "", target = ""] = records.slice(index, index + 3);
      const files = byStatus[status];
      if (files) files.add(file);
      else changes.renamed.set(file, target);
      index += files ? 2 : 3;
    }
    return changes;
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}
