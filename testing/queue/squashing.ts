import type { Branch } from "../../factory/queue/branch.ts";
import type { StoreCommit } from "../../checkout/store/write.ts";
import { ARCHIVE_INDEX, CHECKPOINT_SUBJECT } from "../../factory/queue/format.ts";

/** Keeps the tip in memory, and writes to git only the commits on either side of a checkpoint, and the last. */
export function squashing(real: Branch): Branch & { flush(): Promise<void> } {
  const tree = new Map<string, Buffer>();
  let held: StoreCommit | undefined;
  let tip = 0;
  const current = (): string => `held-${tip}`;
  let parent: string | undefined;
  async function flush(): Promise<void> {
    if (held) parent = await real.swap({ ...held, parent });
    held = undefined;
  }
  return {
    flush,
    tidy: real.tidy,
    fetch: real.fetch,
    tip: async () => (tip ? current() : undefined),
    list: async (commit, folder) =>
      commit === current()
        ? [...tree.keys()].flatMap((file) =>
            file.startsWith(`${folder}/`) ? file.slice(folder.length + 1) : [],
          )
        : real.list(commit, folder),
    read: async (commit, paths) =>
      commit === current() ? paths.map((file) => tree.get(file)) : real.read(commit, paths),
    async swap(change) {
      const isCheckpoint = change.message.startsWith(CHECKPOINT_SUBJECT);
      if (isCheckpoint) await flush();
      const files = { ...change.files };
      // The index names the checkpoint's parent, which only now has a real id.
      const index = files[ARCHIVE_INDEX];
      if (index) files[ARCHIVE_INDEX] = String(index).replace(current(), parent ?? "");
      held = { ...change, files: { ...held?.files, ...files } };
      for (const [file, content] of Object.entries(files)) {
        if (content === null) tree.delete(file);
        else tree.set(file, Buffer.from(content));
      }
      if (isCheckpoint) await flush();
      tip++;
      return current();
    },
  };
}
