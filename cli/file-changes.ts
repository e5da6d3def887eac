import type { FileChange } from "../workflows/changes.ts";
import { columns } from "./columns.ts";

const done = { missing: "created", stale: "updated", orphaned: "removed", current: "current" };

/** What each file needs or, unless this is a dry run, what was done to it. */
export function listChanges(
  changes: readonly FileChange[],
  dryRun = false,
): { file: string; status: string }[] {
  return changes.map(({ file, status }) => ({ file, status: dryRun ? status : done[status] }));
}

export function describeChanges(changes: readonly FileChange[], dryRun = false): string {
  const changed = listChanges(changes, dryRun).filter(({ status }) => status !== "current");
  return columns(changed.map(({ file, status }) => [status, file])).join("\n");
}
