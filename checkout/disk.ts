import { statfsSync } from "node:fs";
import path from "node:path";
import { FactoryError } from "../plans/errors.ts";

const LEAST_BYTES = 2 ** 20;

export function diskFull(folder?: string): FactoryError {
  const disk = folder ? `The disk that holds ${folder}` : "The disk";
  return new FactoryError("disk_full", `${disk} is full.`, "Free some space and run this again.");
}

/** Explains a system error that comes of a full or read-only disk. */
export function diskError(error: unknown): FactoryError | undefined {
  const { code, path: file } = (error ?? {}) as NodeJS.ErrnoException;
  if (code === "ENOSPC" || code === "EDQUOT") return diskFull(file && path.dirname(file));
  if (code !== "EROFS") return undefined;
  return new FactoryError(
    "read_only",
    `${file ?? "A file"} is on a read-only disk.`,
    "Make it writable and run this again.",
  );
}

/** Throws if the disk is nearly full, so that work does not fail halfway. */
export function checkRoom(folder: string): void {
  const { blocks, bavail, bsize } = statfsSync(folder);
  // A file system without a size limit reports no blocks at all.
  if (blocks > 0 && bavail * bsize < LEAST_BYTES) throw diskFull(folder);
}
