import { writeFile } from "node:fs/promises";
import path from "node:path";
import { factoryIdentity, git } from "../../../checkout/git.ts";
import { PREDATES_RULE } from "../../../checkout/scan/disable-comment.ts";
import { ruleOf, rulesFor, type Diagnostic, type Scan } from "../../../checkout/scan/result.ts";
import { scan } from "../../../checkout/scan/scan.ts";
import { resetCopy, withOwnCache } from "../../../checkout/scratch.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { keepFormatted } from "../../formatting/keep-formatted.ts";
import { makeFixes } from "../../monster/fix/engine.ts";
import { stagesFor } from "../../monster/fix/stage-order.ts";
import { distinct } from "../../tally.ts";
import { gateRule, type GateCheck } from "../gate.ts";
import type { MinedRule } from "../mine.ts";
import { markFindings } from "./mark.ts";
import { warningLimitIn } from "./warning-limit.ts";
import { stageRule, type StagedRule, type Workspace } from "./write.ts";

/** A rule that has passed its checks. The scratch copy holds its pull request. */
export interface PreparedRule extends StagedRule {
  /** What the rule reports in the commit. */
  violations: Diagnostic[];
  /** The files in which proven fixes removed some of them. */
  fixed: { count: number; files: string[] };
  /** What was done about the rest, so that lint passes as it did. */
  rest: "warned" | "marked" | "excused";
  linted: number;
}

export interface Refusal {
  check: GateCheck | "placed" | "green";
  detail: string;
}

/** With more violations than this, their files are listed in the config, and not each line marked. */
const MOST_MARKS = 20;

export async function prepareRule(workspace: Workspace, mined: MinedRule): Promise<PreparedRule | Refusal> {
  const { copy, base, settings, files, commit } = workspace;
  const staged = await stageRule(workspace, mined);
  if (typeof staged === "string") return { check: "placed", detail: staged };
  const { ruleIds, written } = staged;
  if (written) {
    const { scope, examples, exampleFile } = mined;
    const result = await gateRule(copy, settings.scan, {
      ruleId: ruleIds[0] ?? "",
      written,
      files: scope.files,
      examples,
      exampleFile,
    });
    if (!result.passed) return result;
  }

  const { form } = mined;
  const isOurs = ({ ruleId, message }: Diagnostic): boolean =>
    ruleIds.includes(ruleId ?? "") &&
    (form.kind !== "config" || form.entries.some((entry) => message.includes(entry.message)));
  const trial = await scan(withOwnCache(copy), settings.scan);
  const violations = trial.diagnostics.filter(isOurs);
  const refusal = faultOf(base, trial, isOurs) ?? needlessness(mined, staged, trial, violations);
  if (refusal) return refusal;

  const isStrict = base.warnings === 0 || warningLimitIn(files) !== undefined;
  const fixes = await provenFixes(workspace, trial, violations);
  const left = fixes.after.diagnostics.filter(isOurs);
  const fixed = { count: violations.length - left.length, files: fixes.files };
  const linted = Object.keys(trial.linted).filter((file) => rulesFor(trial, file)?.[ruleIds[0] ?? ""]).length;
  const prepared = { ...staged, violations, fixed, linted, paths: [...staged.paths, ...fixes.files] };
  if (!left.some(({ severity }) => isStrict || severity === 2)) return { ...prepared, rest: "warned" };

  const reported = distinct(left.map(({ file }) => file));
  const isGreen = async (): Promise<boolean> => {
    const after = await scan(copy, settings.scan, { files: distinct([...reported, ...staged.paths]) });
    return !faultOf(base, after, () => false);
  };
  if (left.length <= MOST_MARKS && (await markFindings(copy.root, left, PREDATES_RULE))) {
    await keepFormatted(copy, settings.scan, reported);
    if (await isGreen())
      return { ...prepared, paths: distinct([...prepared.paths, ...reported]), rest: "marked" };
  }

  await resetCopy(copy.root, commit);
  const excusing = await stageRule(workspace, mined, distinct(violations.map(({ file }) => file)));
  if (typeof excusing !== "string" && (await isGreen()))
    return { ...prepared, ...excusing, fixed: { count: 0, files: [] }, rest: "excused" };
  return { check: "green", detail: "Its violations would fail the lint." };
}

/** A crash, a new finding that is not the rule's, or a setting that the change would have dropped. */
function faultOf(base: Scan, after: Scan, isOurs: (finding: Diagnostic) => boolean): Refusal | undefined {
  const broken = after.unknown.find(({ file }) => !base.unknown.some((one) => one.file === file));
  const failure = after.failures.find(({ code }) => !base.failures.some((one) => one.code === code));
  if (broken) return { check: "trial", detail: `${broken.file}: ${broken.detail}` };
  if (failure) return { check: "loads", detail: failure.message };

  const keyOf = (finding: Diagnostic): string => `${ruleOf(finding)} in ${finding.file}`;
  const before = groupBy(base.diagnostics, keyOf);
  const others = groupBy(
    after.diagnostics.filter((finding) => !isOurs(finding)),
    keyOf,
  );
  const added = [...others].find(([key, { length }]) => length > (before.get(key)?.length ?? 0));
  if (added) return { check: "green", detail: `The change adds ${added[0]}.` };

  const changes = new Map(
    Object.keys(after.linted).map((file) => [`${base.linted[file]} ${after.linted[file]}`, file]),
  );
  for (const file of changes.values()) {
    const now = rulesFor(after, file) ?? {};
    const lost = Object.entries(rulesFor(base, file) ?? {}).find(([rule, old]) => !includes(now[rule], old));
    if (lost) return { check: "green", detail: `The change alters ${lost[0]} for ${file}.` };
  }
  return undefined;
}

/** Whether a setting still has all that it had, in the same places. */
function includes(now: unknown, old: unknown): boolean {
  if (!old || !now || typeof old !== "object") return now === old;
  return Object.entries(old).every(([key, value]) => includes((now as Record<string, unknown>)[key], value));
}

function needlessness(
  mined: MinedRule,
  { ruleIds }: StagedRule,
  trial: Scan,
  violations: Diagnostic[],
): Refusal | undefined {
  if (!Object.values(trial.ruleSets).some((rules) => ruleIds.every((rule) => rules[rule])))
    return { check: "loads", detail: `ESLint does not run ${ruleIds.join(", ")} on any file.` };
  if (violations.length === 0 && mined.violations.length > 0)
    return { check: "trial", detail: "ESLint reports none of the places that were found." };
  const sites = violations.map(({ file, line }) =>
    trial.diagnostics.filter((one) => one.file === file && one.line === line).map(ruleOf),
  );
  // A rule that reports much besides meets these lines by chance.
  const isAlike = (rule: string): boolean => /console|restricted|promise|await|import/.test(rule);
  const twin = sites[0]?.find(
    (rule) => !ruleIds.includes(rule) && isAlike(rule) && sites.every((rules) => rules.includes(rule)),
  );
  return twin ? { check: "covered", detail: `${twin} already reports this.` } : undefined;
}

/** Writes the fixes that the monster's prover accepts. It starts from a commit, so the rule is committed first. */
async function provenFixes(
  { copy, commit, settings, progress }: Workspace,
  trial: Scan,
  violations: Diagnostic[],
): Promise<{ after: Scan; files: string[] }> {
  const stages = stagesFor(
    trial,
    violations.filter(({ fix }) => fix),
  );
  if (stages.length === 0) return { after: trial, files: [] };
  await git(copy.root, ["add", "--all"]);
  await git(copy.root, ["commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message=Add the rule"], {
    env: factoryIdentity,
  });
  const { patches, after } = await makeFixes(withOwnCache(copy), {
    commit,
    base: trial,
    settings,
    stages,
    progress,
  });
  const versions = patches.flatMap((patch) => patch.versions);
  for (const { file, text } of versions) await writeFile(path.join(copy.root, file), text);
  return { after, files: distinct(versions.map(({ file }) => file)) };
}
