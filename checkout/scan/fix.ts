import type { ScanSettings } from "../../plans/settings/scan.ts";
import type { Repository } from "../repository.ts";
import type { ScanFailure } from "./result.ts";
import { lintRoots, narrowTo, type LintRoot } from "./roots.ts";
import { runEslint } from "./run-eslint.ts";
import { lowerSuppressions } from "./suppressions.ts";

async function rootsFor(
  copy: Repository,
  settings: ScanSettings | undefined,
  files: readonly string[],
): Promise<LintRoot[]> {
  const roots = await lintRoots(copy, settings);
  return roots.flatMap((root) => narrowTo(copy, roots, root, files) ?? []);
}

/** Writes one rule's autofixes to these files of a scratch copy. A file that would no longer parse is left alone. */
export async function applyFixes(
  copy: Repository,
  settings: ScanSettings | undefined,
  { ruleId, files }: { ruleId: string; files: readonly string[] },
): Promise<{ fixed: string[]; failures: ScanFailure[] }> {
  const runs = [];
  for (const root of await rootsFor(copy, settings, files))
    runs.push(await runEslint(copy, root, { kind: "fix", ruleId }));
  return {
    fixed: runs.flatMap(({ fixed }) => fixed),
    failures: runs.flatMap(({ result }) => result.failure ?? []),
  };
}

/** Drops the suppressions that these files no longer need, and no others. Returns the files it rewrote. */
export async function pruneSuppressions(
  copy: Repository,
  settings: ScanSettings | undefined,
  files: readonly string[],
): Promise<string[]> {
  const rewritten: string[] = [];
  for (const root of await rootsFor(copy, settings, files)) {
    const file = await lowerSuppressions(copy, root, (await runEslint(copy, root)).result);
    if (file) rewritten.push(file);
  }
  return rewritten;
}
