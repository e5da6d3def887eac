import { FactoryError } from "../../plans/errors.ts";
import type { Caller } from "../caller.ts";
import { readSettings } from "../settings.ts";
import type { Scan } from "./result.ts";
import { scan } from "./scan.ts";
import { failedScan } from "./verdict.ts";

export interface ScanOptions {
  cache?: boolean;
}

export type ScanResult = Omit<Scan, "linted" | "ruleSets" | "ruleCode"> & { files: number };

export async function scanWorkingTree(caller: Caller, options: ScanOptions): Promise<Scan> {
  const result = await scanOrFail(caller, options);
  if (result.cause) caller.warn(`error: ${result.cause}`);
  return result;
}

async function scanOrFail(caller: Caller, { cache = true }: ScanOptions): Promise<Scan> {
  try {
    const repository = await caller.repository();
    const settings = await readSettings(repository.root);
    return await scan(repository, settings.scan, { cache, progress: caller.progress });
  } catch (error) {
    if (error instanceof FactoryError) return failedScan(error);
    throw error;
  }
}

/** Leaves out which rules ran on which file: only the workers need that, and it is very large. */
export function scanResult({ linted, ruleSets, ruleCode, ...shown }: Scan): ScanResult {
  return { ...shown, files: Object.keys(linted).length };
}
