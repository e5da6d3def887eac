import type { Caller } from "../../../checkout/caller.ts";
import { factoryIdentity, git } from "../../../checkout/git.ts";
import { headCommit, type Repository } from "../../../checkout/repository.ts";
import { ruleOf, type Scan } from "../../../checkout/scan/result.ts";
import { checkLintable } from "../../../checkout/scan/roots.ts";
import { scan } from "../../../checkout/scan/scan.ts";
import { copyChanges, withScratchCopy } from "../../../checkout/scratch.ts";
import { readSettings } from "../../../checkout/settings.ts";
import { FactoryError } from "../../../plans/errors.ts";
import { ruleMatcher } from "../rule-matcher.ts";
import { createBranch } from "./branch.ts";
import { debtOf } from "./compare-scans.ts";
import { makeFixes } from "./engine.ts";
import { stagesFor } from "./stage-order.ts";
import { fileRows, fixedRows, leftRows, type FixedRow, type LeftRow } from "./tally.ts";
import { writeWorkingTree } from "./write-back.ts";

export interface FixOptions {
  /** Fix only this rule, or these. `*` matches any text. */
  rule?: string | string[];
  /** Edit the working tree, uncommitted work included, and make no branch. */
  write?: boolean;
  /** Change nothing. */
  dryRun?: boolean;
}

export interface FixResult {
  branch?: string;
  /** The open findings. */
  before: number;
  after: number;
  /** Those in a suppressions file, or under a disable comment that is no decision. The rows below count them too. */
  suppressed: { before: number; after: number };
  fixed: FixedRow[];
  left: LeftRow[];
  files: { changed: number; typeChecked: number };
  /** The configured commands, which passed. */
  checks: string[];
}

/** Makes every proven fix, as a new branch on HEAD or in the working tree. */
export async function fixRepository(caller: Caller, options: FixOptions): Promise<FixResult> {
  const { progress, warn } = caller;
  const repository = await caller.repository();
  const [commit, settings] = await Promise.all([headCommit(repository), readSettings(repository.root)]);
  await checkLintable(repository, settings.scan);
  const isDirty = (await git(repository.root, ["status", "--porcelain", "--untracked-files=no"])) !== "";
  if (isDirty && !options.write)
    warn(
      `Fixing HEAD, without your uncommitted changes. ${caller.optionName("write")} fixes the working tree.`,
    );

  return withScratchCopy(repository, commit, async (copy) => {
    if (options.write) await commitWorkingTree(repository, copy, commit);
    const base = await scan(copy, settings.scan, { progress });
    const rules = [options.rule ?? []].flat();
    checkScan(base, rules, caller);
    const isWanted = ruleMatcher(rules.length > 0 ? rules : ["*"]);
    const stages = stagesFor(
      base,
      debtOf(base).filter((finding) => isWanted(ruleOf(finding))),
    );
    const fixes = await makeFixes(copy, { commit, base, settings, stages, progress, mayAddFiles: true });

    const changes = fixes.patches.length > 0 && !options.dryRun;
    if (changes && options.write) await writeWorkingTree(repository, copy, fixes);
    const branch =
      changes && !options.write ? await createBranch(repository, commit, stages, fixes) : undefined;
    const files = fileRows(fixes.patches.flatMap(({ versions }) => versions));
    const suppressedIn = (each: Scan): number => debtOf(each).length - each.diagnostics.length;
    return {
      branch,
      before: base.diagnostics.length,
      after: fixes.after.diagnostics.length,
      suppressed: { before: suppressedIn(base), after: suppressedIn(fixes.after) },
      fixed: fixedRows(fixes),
      left: leftRows(fixes, isWanted),
      files: { changed: files.length, typeChecked: files.filter(({ checkedBy }) => checkedBy).length },
      checks: files.length > 0 ? (settings.monster?.checks ?? []) : [],
    };
  });
}

async function commitWorkingTree(repository: Repository, copy: Repository, commit: string): Promise<void> {
  await copyChanges(repository.root, copy.root, commit);
  await git(copy.root, ["add", "--all"]);
  await git(
    copy.root,
    ["commit", "--quiet", "--allow-empty", "--no-gpg-sign", "--message=Uncommitted work"],
    { env: factoryIdentity },
  );
}

/** A file that does not parse stops nothing else. A scan that was cut short could not vouch for the result. */
function checkScan(base: Scan, rules: readonly string[], caller: Caller): void {
  const [failure] = base.failures;
  const isCutShort =
    Object.keys(base.linted).length === 0 || base.unknown.some(({ reason }) => reason === "not_reached");
  if (failure && isCutShort) throw new FactoryError(failure.code, failure.message, failure.remedy);
  if (base.cause) caller.warn(`warning: ${base.cause}`);
  const known = [
    ...Object.values(base.ruleSets).flatMap((rules) => Object.keys(rules)),
    ...debtOf(base).map(ruleOf),
  ];
  const rule = rules.find((each) => !(each && known.some((id) => ruleMatcher([each])(id))));
  if (rule !== undefined)
    throw new FactoryError(
      "no_rule",
      `No rule that is on is called ${JSON.stringify(rule)}.`,
      `Give ${caller.optionName("rule")} a rule's full id, as \`scan\` prints it.`,
    );
}
