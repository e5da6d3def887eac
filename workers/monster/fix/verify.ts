import { lstat, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { git } from "../../../checkout/git.ts";
import type { Repository } from "../../../checkout/repository.ts";
import { pruneSuppressions } from "../../../checkout/scan/fix.ts";
import { rulesFor, type Diagnostic, type Scan } from "../../../checkout/scan/result.ts";
import { scan } from "../../../checkout/scan/scan.ts";
import { patchOf } from "../../../checkout/scratch.ts";
import type { Settings } from "../../../plans/settings/settings.ts";
import { limits } from "../../../plans/intents.ts";
import { groupBy } from "../debt.ts";
import { checkProblem, surveyChecks, type Checks } from "./checks.ts";
import { editProblem, isFixablePath } from "./edit-guard.ts";
import { narrowDown, type Narrowed } from "./narrow.ts";

export interface FixRequest {
  /** The scan of the copy's HEAD. */
  base: Scan;
  settings: Settings;
  /** The files of HEAD that may change. */
  allowed: ReadonlySet<string>;
  /** From an earlier verdict on this commit, to spare running them on it again. */
  checks?: Checks;
}

export type FixVerdict = { leftOut: Narrowed["leftOut"]; checks?: Checks } & (
  | { kind: "verified"; checks: Checks; patch: string; removed: Diagnostic[]; pruned: string[] }
  | { kind: "refused"; reason: string }
);

/** Runs of the whole gate that may be spent on finding the files at fault. */
const MAX_TRIALS = 16;

/**
 * The gate for a fix, whoever made it. `changed` holds the edited files of a scratch copy. Those that fail
 * are left out, edits to any other file are discarded, and the copy is back at HEAD afterwards.
 */
export async function verifyFix(
  copy: Repository,
  changed: readonly string[],
  request: FixRequest,
): Promise<FixVerdict> {
  const { base, settings } = request;
  const leftOut: Narrowed["leftOut"] = [];
  const passing = (files: readonly string[], problemOf: (file: string) => string | undefined): string[] =>
    files.filter((file) => {
      const reason = problemOf(file);
      if (reason !== undefined) leftOut.push({ file, reason });
      return reason === undefined;
    });
  const refused = (checks?: Checks, reason = leftOut[0]?.reason ?? "changes nothing"): FixVerdict => ({
    kind: "refused",
    reason,
    leftOut,
    checks,
  });

  const permitted = passing(changed, (file) =>
    request.allowed.has(file) && isFixablePath(file) ? undefined : "changes a file that it may not",
  );
  const edits = await readFiles(copy, permitted);
  const stage = async (files: readonly string[]): Promise<void> => {
    await git(copy.root, ["reset", "--hard", "--quiet"]);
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

    await stage([]);
    const checks = request.checks ?? (await surveyChecks(copy.root, settings.monster));
    const [broken] = checks.configured ? checks.unusable : [];
    if (broken)
      return refused(checks, `cannot be checked: ${broken.command} ${broken.reason} on the base commit`);

    let passed: { patch: string; removed: Diagnostic[]; pruned: string[] } | undefined;
    const trial = async (files: readonly string[]): Promise<string | undefined> => {
      await stage(files);
      const pruned = await pruneSuppressions(copy, settings.scan, files);
      const patch = await patchOf(copy, [...files, ...pruned]);
      if (Buffer.byteLength(patch) > limits.patchBytes) return "makes the patch too large";
      // A fix can also break the files that import the ones it changes.
      const whole = compareScans(base, await scan(copy, settings.scan));
      const problem = whole.problemAnywhere() ?? (await checkProblem(copy.root, checks));
      if (problem === undefined) passed = { patch, pruned, removed: files.flatMap(relinted.removedFrom) };
      return problem;
    };
    leftOut.push(...(await narrowDown(clean, trial, MAX_TRIALS)).leftOut);
    return passed ? { kind: "verified", ...passed, checks, leftOut } : refused(checks);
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

interface ScanComparison {
  problemIn(file: string): string | undefined;
  problemAnywhere(): string | undefined;
  removedFrom(file: string): Diagnostic[];
}

/** By counts of each kind of finding, since a fix changes the identity of every other finding on its line. */
function compareScans(base: Scan, fixed: Scan): ScanComparison {
  const byFile = (diagnostics: Diagnostic[]): Map<string, Diagnostic[]> =>
    groupBy(diagnostics, ({ file }) => file);
  const hiddenByComment = ({ suppressedDiagnostics }: Scan): Diagnostic[] =>
    suppressedDiagnostics.filter(({ suppression }) => suppression.kind === "directive");
  const unhidden = ({ diagnostics, suppressedDiagnostics }: Scan): Diagnostic[] => [
    ...diagnostics,
    ...suppressedDiagnostics.filter(({ suppression }) => suppression.kind === "file"),
  ];
  const [before, after] = [byFile(unhidden(base)), byFile(unhidden(fixed))];
  const [hiddenBefore, hiddenAfter] = [byFile(hiddenByComment(base)), byFile(hiddenByComment(fixed))];

  const problemIn = (file: string): string | undefined => {
    if (!(file in fixed.linted)) return `keeps ESLint from linting ${file}`;
    const sameRules =
      base.linted[file] === fixed.linted[file] ||
      JSON.stringify(rulesFor(base, file)) === JSON.stringify(rulesFor(fixed, file));
    if (!sameRules) return `changes the rules for ${file}`;
    const [added] = excess(after.get(file), before.get(file));
    if (added) return `causes a new ${added.ruleId ?? "ESLint"} finding in ${file}`;
    return excess(hiddenAfter.get(file), hiddenBefore.get(file)).length > 0
      ? `hides a finding in ${file}`
      : undefined;
  };
  return {
    problemIn,
    problemAnywhere: () => Object.keys(base.linted).map(problemIn).find(Boolean),
    removedFrom: (file) =>
      excess(before.get(file), after.get(file)).filter((finding) => !("suppression" in finding)),
  };
}

/** The findings by which `these` outnumber `those`, kind by kind. Ones that `those` lacks are named first. */
function excess(these: Diagnostic[] = [], those: Diagnostic[] = []): Diagnostic[] {
  const kindOf = ({ ruleId, messageId }: Diagnostic): string => `${ruleId}:${messageId}`;
  const others = groupBy(those, kindOf);
  const known = new Set(those.map(({ identity }) => identity));
  return [...groupBy(these, kindOf)].flatMap(([kind, own]) =>
    own
      .toSorted((a, b) => Number(known.has(a.identity)) - Number(known.has(b.identity)))
      .slice(0, Math.max(0, own.length - (others.get(kind)?.length ?? 0))),
  );
}
