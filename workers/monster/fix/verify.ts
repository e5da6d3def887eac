import { lstat, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { git } from "../../../checkout/git.ts";
import type { Repository } from "../../../checkout/repository.ts";
import { pruneSuppressions } from "../../../checkout/scan/fix.ts";
import type { Diagnostic, Scan } from "../../../checkout/scan/result.ts";
import { scan } from "../../../checkout/scan/scan.ts";
import { patchOf } from "../../../checkout/scratch.ts";
import type { Settings } from "../../../plans/settings/settings.ts";
import { limits } from "../../../plans/intents.ts";
import { withChecks, type Check } from "./checks.ts";
import { compareScans } from "./compare-scans.ts";
import { isFixablePath } from "../../silencing.ts";
import { editProblem } from "./edit-guard.ts";
import { narrowDown, type Narrowed } from "./narrow.ts";

export interface FixRequest {
  /** What the edits were made on, and its scan. */
  commit: string;
  base: Scan;
  settings: Settings;
  /** The files of that commit that may change. */
  allowed: ReadonlySet<string>;
  progress(message: string): void;
}

export type FixVerdict = { leftOut: Narrowed["leftOut"] } & (
  | { kind: "verified"; patch: string; removed: Diagnostic[]; pruned: string[] }
  | { kind: "refused"; reason: string }
);

/** Runs of the whole gate that may be spent on finding the files at fault. */
const MAX_TRIALS = 14;

/**
 * The gate for a fix, whoever made it. `changed` holds the edited files of a scratch copy. Those that fail
 * are left out, edits to any other file are discarded, and the copy is back at the commit afterwards.
 */
export async function verifyFix(
  copy: Repository,
  changed: readonly string[],
  request: FixRequest,
): Promise<FixVerdict> {
  const { commit, base, settings } = request;
  const leftOut: Narrowed["leftOut"] = [];
  const passing = (files: readonly string[], problemOf: (file: string) => string | undefined): string[] =>
    files.filter((file) => {
      const reason = problemOf(file);
      if (reason !== undefined) leftOut.push({ file, reason });
      return reason === undefined;
    });
  const refused = (reason = leftOut[0]?.reason ?? "changes nothing"): FixVerdict => ({
    kind: "refused",
    reason,
    leftOut,
  });

  const permitted = passing(changed, (file) =>
    request.allowed.has(file) && isFixablePath(file) ? undefined : "changes a file that it may not",
  );
  const edits = await readFiles(copy, permitted);
  const stage = async (files: readonly string[]): Promise<void> => {
    await git(copy.root, ["reset", "--hard", "--quiet", commit]);
    await git(copy.root, ["clean", "--force", "-d", "--quiet"]);
    for (const file of files) await writeFile(path.join(copy.root, file), edits.get(file) ?? "");
  };

  try {
    await stage([]);
    const originals = await readFiles(copy, permitted);
    const honest = passing(permitted, (file) => {
      const [before, after] = [originals.get(file), edits.get(file)];
      if (!before || !after) return "adds, deletes or links a file";
      return editProblem(file, before, after);
    });
    if (honest.length === 0) return refused();

    await stage(honest);
    const relinted = compareScans(base, await scan(copy, settings.scan, { files: honest, cache: false }));
    const clean = passing(
      honest,
      (file) =>
        relinted.problemIn(file) ??
        (relinted.removedFrom(file).length > 0 ? undefined : "removes no finding"),
    );
    if (clean.length === 0) return refused();

    // Only errors can be in a suppressions file.
    const errors = [...base.diagnostics, ...base.suppressedDiagnostics].filter(
      ({ severity }) => severity === 2,
    );
    const withErrors = new Set(errors.map(({ file }) => file));
    let passed: { patch: string; removed: Diagnostic[]; pruned: string[] } | undefined;
    const trial = async (files: readonly string[], check: Check): Promise<string | undefined> => {
      await stage(files);
      const pruned = await pruneSuppressions(
        copy,
        settings.scan,
        files.filter((file) => withErrors.has(file)),
      );
      const patch = await patchOf(copy, [...files, ...pruned]);
      if (Buffer.byteLength(patch) > limits.patchBytes) return "makes the patch too large";
      // A fix can also break the files that import the ones it changes.
      const whole = compareScans(base, await scan(copy, settings.scan));
      const problem = whole.problemAnywhere() ?? (await check(patch));
      if (problem === undefined) passed = { patch, pruned, removed: files.flatMap(relinted.removedFrom) };
      return problem;
    };
    const broken = await withChecks(copy, request, async (check) => {
      leftOut.push(...(await narrowDown(clean, (files) => trial(files, check), MAX_TRIALS)).leftOut);
    });
    return passed ? { kind: "verified", ...passed, leftOut } : refused(broken);
  } finally {
    await stage([]);
  }
}

/** Those that are regular files. */
async function readFiles(copy: Repository, files: readonly string[]): Promise<Map<string, Buffer>> {
  const contents = new Map<string, Buffer>();
  for (const file of files) {
    const location = path.join(copy.root, file);
    if ((await lstat(location).catch(() => undefined))?.isFile())
      contents.set(file, await readFile(location));
  }
  return contents;
}
