import { realpathSync } from "node:fs";
import { FactoryError } from "../../plans/errors.ts";
import type { Caller } from "../caller.ts";
import { readSettings } from "../settings.ts";
import { pathsIn } from "./chosen-paths.ts";
import type { Scan } from "./result.ts";
import { scanRoots } from "./scan.ts";
import { scanAndRemember } from "./snapshots.ts";
import { conclude, failedScan } from "./verdict.ts";

export interface ScanOptions {
  /** Files, folders and globs. By default, what the lint script lints. */
  paths?: readonly string[];
  cache?: boolean;
}

export type ScanResult = Omit<Scan, "linted" | "ruleSets" | "ruleCode"> & { files: number };

export async function scanWorkingTree(
  caller: Caller,
  { cache = true, paths: typed = [] }: ScanOptions,
): Promise<Scan> {
  const { repository, progress, warn } = caller;
  const result = await repository()
    .then(async (opened) => {
      const { scan: settings } = await readSettings(opened.root);
      // Git gives the repository's real path.
      const paths = typed.length > 0 ? pathsIn(opened, realpathSync.native(caller.cwd), typed) : undefined;
      return conclude(
        await (cache ? scanAndRemember : scanRoots)(opened, settings, { cache, progress, paths }),
      );
    })
    .catch((error: unknown) => {
      if (error instanceof FactoryError) return failedScan(error);
      throw error;
    });
  if (result.cause) warn(`error: ${result.cause}`);
  return result;
}

/** Leaves out which rules ran on which file: only the workers need that, and it is very large. */
export function scanResult({ linted, ruleSets, ruleCode, ...shown }: Scan): ScanResult {
  return { ...shown, files: Object.keys(linted).length };
}
