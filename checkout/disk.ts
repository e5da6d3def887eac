import { statfsSync } from "node:fs";
import { FactoryError } from "../plans/errors.ts";

const LEAST_BYTES = 2 ** 20;

export function diskFull(folder?: string): FactoryError {
  const disk = folder ? `The disk that holds ${folder}` : "The disk";
  return new FactoryError("disk_full", `${disk} is full.`, "Free some space and run this again.");
}

/** Throws if the disk is nearly full, so that work does not fail halfway. */
export function checkRoom(folder: string): void {
  const { blocks, bavail, bsize } = statfsSync(folder);
  // A file system without a size limit reports no blocks at all.
  if (blocks > 0 && bavail * bsize < LEAST_BYTES) throw diskFull(folder);
}
