import type { FileChanges } from "../../checkout/store/write.ts";
import type { Branch } from "./branch.ts";
import type { QueueState } from "./state.ts";

/** The files of one git commit. */
export interface Tree {
  files(paths: readonly string[]): Promise<(Buffer | undefined)[]>;
  /** The files under a folder, relative to it. */
  list(folder: string): Promise<string[]>;
}

/** The ledger at one moment. */
export interface LedgerView extends Tree {
  /** Undefined while the branch does not exist. */
  state: QueueState | undefined;
  /** An earlier commit of the branch. */
  earlier(commit: string): Promise<Tree>;
}

/** The branch at `commit`, with `changes` that are not yet written. */
export function viewOf(
  branch: Branch,
  commit: string | undefined,
  state?: QueueState,
  changes: FileChanges = {},
): LedgerView {
  return {
    state,
    async files(paths) {
      const stored = commit ? await branch.read(commit, paths) : [];
      return paths.map((file, index) => {
        const changed = changes[file];
        return changed === undefined ? stored[index] : changed === null ? undefined : Buffer.from(changed);
      });
    },
    async list(folder) {
      const added = Object.keys(changes).filter((file) => file.startsWith(`${folder}/`));
      const names = [
        ...(commit ? await branch.list(commit, folder) : []),
        ...added.map((file) => file.slice(folder.length + 1)),
      ];
      return [...new Set(names)].filter((name) => changes[`${folder}/${name}`] !== null);
    },
    async earlier(other) {
      await branch.fetch(other);
      return viewOf(branch, other);
    },
  };
}
