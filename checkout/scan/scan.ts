import { existsSync } from "node:fs";
import path from "node:path";
import { FactoryError } from "../../plans/errors.ts";
import type { ScanSettings } from "../../plans/settings/scan.ts";
import type { Repository } from "../repository.ts";
import type { Scan } from "./result.ts";
import { emptyResult, type RootResult } from "./root-result.ts";
import { lintRoots, obstacleIn, rootOf, type LintRoot } from "./roots.ts";
import { runEslint } from "./run-eslint.ts";
import { applySuppressions } from "./suppressions.ts";
import { conclude, type ScannedRoot } from "./verdict.ts";

export interface ScanOptions {
  /** Lint only these repository-relative files, afresh. Compare such a scan to another by file and `identity`. */
  files?: readonly string[];
  /** False neither reads nor writes the cache. */
  cache?: boolean;
  progress?(message: string): void;
}

/** Runs the repository's own ESLint on its working tree. Whatever goes wrong there is a `failed` verdict. */
export async function scan(
  repository: Repository,
  settings: ScanSettings = {},
  options: ScanOptions = {},
): Promise<Scan> {
  const roots = await lintRoots(repository, settings);
  const scanned: ScannedRoot[] = [];
  // One at a time: typed linting needs all the memory there is.
  for (const root of roots) {
    const narrowed = options.files ? narrowTo(repository, roots, root, options.files) : root;
    if (narrowed) scanned.push({ root, result: await scanRoot(repository, narrowed, options) });
  }
  return conclude(scanned);
}

async function scanRoot(repository: Repository, root: LintRoot, options: ScanOptions): Promise<RootResult> {
  const obstacle = obstacleIn(repository, root);
  if (obstacle) return emptyResult(obstacle);
  options.progress?.(`Linting ${root.directory}`);
  const { result } = await runEslint(repository, root);
  try {
    return await applySuppressions(repository, root, result);
  } catch (error) {
    if (error instanceof FactoryError) return emptyResult(error);
    throw error;
  }
}

/** The root with its own share of `files` as patterns, or undefined if it has none. */
export function narrowTo(
  repository: Repository,
  roots: readonly LintRoot[],
  root: LintRoot,
  files: readonly string[],
): LintRoot | undefined {
  const patterns = files
    .filter((file) => rootOf(roots, file)?.directory === root.directory)
    .map((file) => path.join(repository.root, file))
    .filter((file) => existsSync(file));
  return patterns.length > 0 ? { ...root, patterns } : undefined;
}
