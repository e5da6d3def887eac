import path from "node:path";
import { readObjects } from "../../checkout/blobs.ts";
import type { Repository } from "../../checkout/repository.ts";
import { runInLintRoot } from "../../checkout/scan/child-process.ts";
import { manifestMentions } from "../../checkout/scan/installation.ts";
import { lintRoots, rootOf } from "../../checkout/scan/roots.ts";
import { groupBy } from "../../plans/group-by.ts";
import type { ScanSettings } from "../../plans/settings/scan.ts";

export interface FormattingJob {
  root: string;
  /** `before` is empty for a new file. */
  files: { file: string; before: string }[];
}

/**
 * Runs the repository's Prettier on those edited files of a scratch copy that obeyed it at `HEAD`, so that a pull
 * request does not fail the format check. Its config is code, so it runs in a process without credentials.
 */
export async function keepFormatted(
  copy: Repository,
  settings: ScanSettings | undefined,
  edited: readonly string[],
): Promise<void> {
  const roots = await lintRoots(copy, settings);
  for (const [root, own] of groupBy(edited, (file) => rootOf(roots, file) ?? roots[0])) {
    const isNamedIn = (folder: string): boolean => manifestMentions(path.join(copy.root, folder), "prettier");
    if (!root || ![".", root.directory].some(isNamedIn)) continue;
    const earlier = await readObjects(
      copy.root,
      own.map((file) => `HEAD:${file}`),
    );
    const job: FormattingJob = {
      root: copy.root,
      files: own.map((file, index) => ({ file, before: String(earlier[index] ?? "") })),
    };
    await runInLintRoot(copy, root, "prettier", { input: JSON.stringify(job) });
  }
}
