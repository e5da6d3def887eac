import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { git } from "../../../checkout/git.ts";
import type { Repository } from "../../../checkout/repository.ts";
import { ruleOf, type Scan } from "../../../checkout/scan/result.ts";
import { depthOf, lintRoots, narrowTo, type LintRoot } from "../../../checkout/scan/roots.ts";
import { scan } from "../../../checkout/scan/scan.ts";
import { lowerSuppressions } from "../../../checkout/scan/suppressions.ts";
import { patchOf, resetCopy } from "../../../checkout/scratch.ts";
import { groupBy } from "../../../plans/group-by.ts";
import type { Settings } from "../../../plans/settings/settings.ts";
import { withChecksCopy, type ChecksCopy } from "./checks-copy.ts";
import { compareScans, errorCounts, uncommented, type ScanComparison } from "./compare-scans.ts";
import { unfixableFiles } from "./fixable-files.ts";
import type { FixReport, FixTask, LeftFinding, Version } from "./job.ts";
import { runChild } from "./run-child.ts";

export interface FixRequest extends FixTask {
  /** The user's commit that the copy was made from. */
  commit: string;
  /** The scan of the copy's HEAD. */
  base: Scan;
  settings: Settings;
  /** Put all stages in one patch. */
  onePatch?: boolean;
  progress(message: string): void;
}

/** What one stage changed. */
export interface StagePatch {
  stage: number;
  versions: Version[];
  /** It applies on top of the one before it. */
  patch: string;
  /** The suppressions files that it lowers. */
  pruned: string[];
}

export interface Fixes {
  patches: StagePatch[];
  left: LeftFinding[];
  /** Files that were not touched at all, each with the reason. */
  skipped: Map<string, string>;
  after: Scan;
  comparison: ScanComparison;
}

/** Each attempt leaves out the files that the closing scan of the one before it found at fault. */
const MOST_ATTEMPTS = 3;

/** The one gate for every fix, whoever made it. The copy is back at its HEAD afterwards. */
export async function makeFixes(copy: Repository, request: FixRequest): Promise<Fixes> {
  const { commit, base, settings, progress } = request;
  await resetCopy(copy.root);
  const roots = await lintRoots(copy, settings.scan);
  const skipped = await unfixableFiles(
    copy.root,
    request.stages.flatMap(({ files }) => files),
  );

  return withChecksCopy(copy, { commit, settings: settings.monster, progress }, async (checksCopy) => {
    try {
      for (let attempt = 1; ; attempt++) {
        const { versions, left } = await runChildren(copy, roots, request, skipped, checksCopy);
        await resetCopy(copy.root);
        if (versions.length === 0)
          return { patches: [], left, skipped, after: base, comparison: compareScans(base, base) };

        progress("Linting the result");
        writeVersions(copy, versions);
        // A fix can also break a file that it does not change.
        const after = await scan(copy, settings.scan);
        const comparison = compareScans(base, after);
        const problems = comparison.problems();
        const changed = [...new Set(versions.map(({ file }) => file))];
        for (const [file, reason] of problems) {
          const suspects = attempt < MOST_ATTEMPTS ? neighboursOf(copy, file, changed) : [];
          const files = suspects.length > 0 ? suspects : request.stages.flatMap((stage) => stage.files);
          for (const suspect of files) if (!skipped.has(suspect)) skipped.set(suspect, reason);
        }
        await resetCopy(copy.root);
        if (problems.size === 0)
          return {
            patches: await patchesOf(copy, roots, versions, after, request),
            left,
            skipped,
            after,
            comparison,
          };
      }
    } finally {
      await resetCopy(copy.root);
    }
  });
}

async function runChildren(
  copy: Repository,
  roots: readonly LintRoot[],
  { stages, edited, mayAddFiles, base, settings, progress }: FixRequest,
  skipped: ReadonlyMap<string, string>,
  checksCopy: ChecksCopy | undefined,
): Promise<Omit<FixReport, "linted">> {
  const wanted = stages.map((stage) => ({
    ...stage,
    files: stage.files.filter((file) => !skipped.has(file)),
  }));
  const unclaimed = new Set(wanted.flatMap(({ files }) => files));
  const reports: FixReport[] = [];
  // As in a scan, a file belongs to the innermost root that lints it.
  for (const root of roots.toSorted((a, b) => depthOf(b) - depthOf(a))) {
    if (!narrowTo(copy, [root], root, [...unclaimed])) continue;
    const own = wanted.map((stage) => ({
      ...stage,
      files: stage.files.filter((file) => unclaimed.has(file)),
    }));
    const report = await runChild(
      {
        copy,
        root,
        checksCopy,
        stages: own,
        edited,
        mayAddFiles,
        settings: settings.monster ?? {},
        rules: base.rules,
      },
      progress,
    );
    for (const file of report.linted) unclaimed.delete(file);
    reports.push(report);
  }
  return {
    versions: reports.flatMap((report) => report.versions),
    left: reports.flatMap((report) => report.left),
  };
}

function writeVersions(copy: Repository, versions: readonly Version[]): void {
  for (const [file, text] of new Map(versions.map(({ file, text }) => [file, text])))
    writeFileSync(path.join(copy.root, file), text);
}

/** The file itself if it was changed, or else the changed files that it names or that name it. */
function neighboursOf(copy: Repository, file: string, changed: readonly string[]): string[] {
  if (changed.includes(file)) return [file];
  const stem = (name: string): string => path.basename(name.replace(/(\/index)?(\.\w+)+$/, ""));
  const names = (one: string, other: string): boolean =>
    readFileSync(path.join(copy.root, one), "utf8").includes(`/${stem(other)}`);
  return changed.filter((other) => names(file, other) || names(other, file));
}

async function patchesOf(
  copy: Repository,
  roots: readonly LintRoot[],
  all: Version[],
  after: Scan,
  { base, onePatch }: FixRequest,
): Promise<StagePatch[]> {
  const stages = [...groupBy(all, ({ stage }) => (onePatch ? 0 : stage))].sort(([a], [b]) => a - b);
  const patches: StagePatch[] = [];
  let tree = "HEAD";
  for (const [index, [stage, versions]] of stages.entries()) {
    writeVersions(copy, versions);
    const errors = new Map(versions.map(({ file, errors }) => [file, errors]));
    if (index === stages.length - 1)
      for (const [file, counts] of loweredErrors(base, after)) errors.set(file, counts);
    const pruned: string[] = [];
    for (const root of roots)
      pruned.push(...[await lowerSuppressions(copy, root, errors)].filter((file) => file !== undefined));
    const patch = await patchOf(copy, [...versions.map(({ file }) => file), ...pruned], tree);
    tree = await git(copy.root, ["write-tree"]);
    if (patch) patches.push({ stage, versions, patch, pruned });
  }
  return patches;
}

/** A better type can also end a finding in a file that was not changed. */
function loweredErrors(base: Scan, after: Scan): [string, Record<string, number>][] {
  const now = groupBy(uncommented(after), ({ file }) => file);
  return [...groupBy(uncommented(base), ({ file }) => file)].flatMap(([file, before]) => {
    const left = (now.get(file) ?? []).map((finding) => ({ ...finding, rule: ruleOf(finding) }));
    return left.length < before.length ? [[file, errorCounts(left)]] : [];
  });
}
