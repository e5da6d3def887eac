import type { Branch } from "../../factory/queue/branch.ts";
import type { StoreCommit, FileChanges } from "../../checkout/store/write.ts";
import { CHECKPOINT_SUBJECT } from "../../factory/queue/format.ts";

/** Keeps the tip in memory, and writes to git only the commits on either side of a checkpoint, and the last. */
export function squashing(real: Branch): Branch & { flush(): Promise<void> } {
  const tree = new Map<string, FileChanges[string]>();
  let held: StoreCommit | undefined;
  let tip = 0;
  let parent: string | undefined;
  async function flush(): Promise<void> {
    if (held) parent = await real.swap({ ...held, parent });
    held = undefined;
  }
  return {
    flush,
    tidy: real.tidy,
    tip: async () => (tip ? String(tip) : undefined),
    list: async () => [],
    read: async (_commit, paths) =>
      paths.map((file) => tree.get(file)).map((content) => (content ? Buffer.from(content) : undefined)),
    async swap(change) {
      const isCheckpoint = change.message.startsWith(CHECKPOINT_SUBJECT);
      if (isCheckpoint) await flush();
      held = { ...change, files: { ...held?.files, ...change.files } };
      for (const [file, content] of Object.entries(change.files)) tree.set(file, content);
      if (isCheckpoint) await flush();
      return String(++tip);
    },
  };
}
