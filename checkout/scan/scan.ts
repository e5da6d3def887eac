import { FactoryError } from "../../plans/errors.ts";
import type { ScanSettings } from "../../plans/settings/scan.ts";
import type { Repository } from "../repository.ts";
import { lintCached, type ProvenResult } from "./cache/cached-lint.ts";
import { unprovable } from "./cache/facts.ts";
import { noFilesRemedy } from "./failure.ts";
import type { Scan } from "./result.ts";
import { emptyResult } from "./root-result.ts";
import { lintRoots, narrowTo, obstacleIn, type LintRoot } from "./roots.ts";
import { applySuppressions } from "./suppressions.ts";
import { conclude, type ScannedRoot } from "./verdict.ts";

export interface ScanOptions {
  /** Lint only these repository-relative files, afresh. Compare such a scan to another by file and `identity`. */
  files?: readonly string[];
  /** Run and report only this rule, afresh. */
  onlyRule?: string;
  /** False neither reads nor writes the cache. */
  cache?: boolean;
  progress?(message: string): void;
}

/** Runs the repository's own ESLint on its working tree. Whatever goes wrong there is a `failed` verdict. */
export async function scan(
  repository: Repository,
  settings?: ScanSettings,
  options: ScanOptions = {},
): Promise<Scan> {
  return conclude(await scanRoots(repository, settings, options));
}

export async function scanRoots(
  repository: Repository,
  settings: ScanSettings | undefined,
  options: ScanOptions = {},
): Promise<(ScannedRoot & ProvenResult)[]> {
  const roots = await lintRoots(repository, settings);
  const scanned = [];
  // One at a time: typed linting needs all the memory there is.
  for (const root of roots) {
    const narrowed = options.files ? narrowTo(repository, roots, root, options.files) : root;
    if (narrowed) scanned.push({ root, ...(await scanRoot(repository, narrowed, options).catch(asFailure)) });
  }
  return scanned;
}

async function scanRoot(repository: Repository, root: LintRoot, options: ScanOptions): Promise<ProvenResult> {
  const obstacle = obstacleIn(repository, root);
  if (obstacle) throw obstacle;
  const announce = (): void =>
    options.progress?.(root.directory === "." ? "Running ESLint" : `Running ESLint in ${root.directory}`);
  const { files, onlyRule, cache = true } = options;
  const { result, facts } = await (cache && !files && !onlyRule
    ? lintCached(repository, root, announce)
    : lintAfresh(repository, root, announce, onlyRule));
  if (!files && !result.failure && Object.keys(result.files).length === 0) throw nothingLinted(root);
  return { result: await applySuppressions(repository, root, result), facts };
}

async function lintAfresh(
  repository: Repository,
  root: LintRoot,
  onLint: () => void,
  onlyRule?: string,
): Promise<ProvenResult> {
  onLint();
  // Loaded late: starting programs costs more than a cached scan.
  const { runEslint } = await import("./run-eslint.ts");
  return {
    result: (await runEslint(repository, root, { kind: "lint", onlyRule })).result,
    facts: unprovable,
  };
}

function nothingLinted({ directory }: LintRoot): FactoryError {
  const message = `ESLint linted no files in ${directory === "." ? "this repository" : directory}.`;
  return new FactoryError("no_files", message, noFilesRemedy);
}

function asFailure(error: unknown): ProvenResult {
  if (error instanceof FactoryError) return { result: emptyResult(error), facts: unprovable };
  throw error;
}
