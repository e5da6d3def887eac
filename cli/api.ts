import path from "node:path";
import { openRepository } from "../checkout/repository.ts";
import type { Scan } from "../checkout/scan/result.ts";
import type { RuleSummary } from "../workers/miner/summary.ts";
import type { RuleFinding } from "../workers/refiner/finding.ts";
import type { Handler } from "./command.ts";

// What the package exports. Each function runs its command's own code, so the two cannot disagree.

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

export type ScanResult = Omit<Scan, "linted" | "ruleSets" | "ruleCode"> & { files: number };

export interface MineResult {
  rules: (RuleSummary & { module?: string })[];
  commits: number;
  shallow: boolean;
}

export interface RefineResult {
  findings: RuleFinding[];
  /** The rules that could not be examined. */
  failures: { rule: string; message: string }[];
}

/** Runs the repository's own ESLint. Trouble there is the verdict `failed`, not an exception. */
export async function scan({
  cache = true,
  ...common
}: CommonOptions & { cache?: boolean } = {}): Promise<ScanResult> {
  return answer(await import("./commands/scan.ts"), common, { cache });
}

/** Ranks the conventions that the history shows. With `out`, writes each as a rule in that folder. */
export async function mine({
  out,
  limit,
  ...common
}: CommonOptions & { out?: string; limit?: number } = {}): Promise<MineResult> {
  return answer(await import("./commands/mine.ts"), common, { out, limit: limit?.toString() });
}

/** Looks for bugs in one rule, or in all of the repository's own. `examples` names a file. */
export async function refine({
  rule,
  examples,
  seconds,
  seed,
  ...common
}: CommonOptions & {
  rule?: string;
  examples?: string;
  seconds?: number;
  seed?: number;
} = {}): Promise<RefineResult> {
  return answer(await import("./commands/refine.ts"), common, {
    rule,
    examples,
    seconds: seconds?.toString(),
    seed: seed?.toString(),
  });
}

async function answer<Options, Result>(
  command: { default: Handler<Options> },
  { cwd = ".", cacheDir, onProgress = () => {} }: CommonOptions,
  options: NoInfer<Options>,
): Promise<Result> {
  const reply = await command.default({
    options,
    args: [],
    json: true,
    cwd: path.resolve(cwd),
    repository: () => openRepository(path.resolve(cwd), cacheDir && path.resolve(cwd, cacheDir)),
    progress: onProgress,
    warn: onProgress,
  });
  return reply.json as Result;
}
