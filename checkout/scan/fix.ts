import type { ScanSettings } from "../../plans/settings/scan.ts";
import type { Repository } from "../repository.ts";
import type { ScanFailure } from "./result.ts";
import { lintRoots, narrowTo, type LintRoot } from "./roots.ts";
import { runEslint } from "./run-eslint.ts";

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
