import { existsSync } from "node:fs";
import { mkdir, readFile, rm } from "node:fs/promises";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";

/** What one file of the repository needs. */
export type FileChange = { file: string } & (
  | { status: "missing" | "stale"; content: Buffer }
  | { status: "current" }
  /** We wrote it, and its source has gone. */
  | { status: "orphaned" }
);

export const isChanged = ({ status }: FileChange): boolean => status !== "current";

export async function changeTo(
  root: string,
  file: string,
  content: Buffer,
  isCurrent = (present: Buffer): boolean => present.equals(content),
): Promise<FileChange> {
  const target = path.join(root, file);
  if (!existsSync(target)) return { file, status: "missing", content };
  return isCurrent(await readFile(target)) ? { file, status: "current" } : { file, status: "stale", content };
}

export async function applyChanges(root: string, changes: readonly FileChange[]): Promise<void> {
  for (const change of changes) {
    const target = path.join(root, change.file);
    if (change.status === "orphaned") await rm(target);
    if ("content" in change) {
      await mkdir(path.dirname(target), { recursive: true });
      await writeFileAtomic(target, change.content);
    }
  }
}
