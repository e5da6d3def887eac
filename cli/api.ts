import { callerIn, type Caller } from "../checkout/caller.ts";
import type { CheckOptions, CheckResult } from "../checkout/check/check.ts";
import type { ScanOptions, ScanResult } from "../checkout/scan/working-tree.ts";
import type { MineOptions, MineResult } from "../workers/miner/working-tree.ts";
import type { FixOptions, FixResult } from "../workers/monster/fix/working-tree.ts";
import type { RefineOptions, RefineResult } from "../workers/refiner/working-tree.ts";

// What the package exports. Each function calls the same use case as its command, loaded on first use.

export type { CheckResult, FixResult, MineResult, RefineResult, ScanResult };
export { checkAssignment, type Assignment, type WorkNode } from "../plans/assignment.ts";
export { contractOf, contractProblems, type EffectContract } from "../plans/contract.ts";
export { buildDailyPlan } from "../plans/daily-plan.ts";
export type { WorkerDeclaration } from "../plans/declaration.ts";
export { FactoryError } from "../plans/errors.ts";
export type { RepositoryIdentity } from "../plans/repository.ts";
export { readDeclaration } from "../workflows/declarations.ts";

export interface CommonOptions {
  /** A folder of the repository. Relative paths start here. Default: the current folder. */
  cwd?: string;
  cacheDir?: string;
  /** Told of progress and warnings. Without it, nothing is printed. */
  onProgress?(message: string): void;
}

function callerOf({ cwd, cacheDir, onProgress = () => {} }: CommonOptions): Caller {
  return { ...callerIn(cwd, cacheDir), progress: onProgress, warn: onProgress, optionName: (key) => key };
}

/** Runs the repository's own ESLint. Trouble there is the verdict `failed`, not an exception. */
export async function scan(options: CommonOptions & ScanOptions = {}): Promise<ScanResult> {
  const { scanWorkingTree, scanResult } = await import("../checkout/scan/working-tree.ts");
  return scanResult(await scanWorkingTree(callerOf(options), options));
}

/** Lists the findings that the working tree adds to its merge base. Trouble is the verdict `failed`. */
export async function check(options: CommonOptions & CheckOptions = {}): Promise<CheckResult> {
  return (await import("../checkout/check/check.ts")).checkWorkingTree(callerOf(options), options);
}

/** Makes every proven fix, as a new branch or in the working tree. */
export async function fix(options: CommonOptions & FixOptions = {}): Promise<FixResult> {
  return (await import("../workers/monster/fix/working-tree.ts")).fixRepository(callerOf(options), options);
}

/** Ranks the conventions that the history shows. */
export async function mine(options: CommonOptions & MineOptions = {}): Promise<MineResult> {
  return (await import("../workers/miner/working-tree.ts")).mineWorkingTree(callerOf(options), options);
}

/** Looks for bugs in one rule, or in all of the repository's own. */
export async function refine(options: CommonOptions & RefineOptions = {}): Promise<RefineResult> {
  const { refineWorkingTree, refineResult } = await import("../workers/refiner/working-tree.ts");
  return refineResult(await refineWorkingTree(callerOf(options), options));
}
