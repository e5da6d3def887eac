import path from "node:path";
import type { Repository } from "../../checkout/repository.ts";
import { FactoryError } from "../../plans/errors.ts";
import type { RefinerSettings } from "../../plans/settings/refiner.ts";
import type { ScanSettings } from "../../plans/settings/scan.ts";
import { examplesFrom, type Cases } from "./examples/case.ts";
import { readSourceAndExamples } from "./examples/gather.ts";
import { byHarm, isSerious, type RuleFinding, type StatedExample } from "./finding.ts";
import type { Answer, Examination, ExamineRequest, OwnRule, Rerun, RuleRef } from "./protocol.ts";
import type { Reproducer } from "./reproducer.ts";
import { ruleNameOf, splitRuleId } from "./rule-id.ts";
import { ask, workspaceFor, openWorkspaces, type Workspace } from "./workspace.ts";

const DEFAULT_VARIANTS = 2500;
const DEFAULT_SECONDS = 60;
/** A rule that was just written from a few examples has few branches. */
const MODULE_VARIANTS = 1200;

/** For each rule. */
export interface Effort {
  variants?: number;
  seconds?: number;
  seed?: number;
}

export const effortFrom = (settings?: RefinerSettings): Effort => ({
  variants: settings?.["variants-per-rule"],
  seconds: settings?.["seconds-per-rule"],
});

export interface Target
  extends
    RuleRef,
    Partial<
      Pick<ExamineRequest, "isNamedByUser" | "testFile" | "reportedFiles" | "vary" | "seed" | "before">
    > {
  /** Given by the caller, in place of those in the rule's tests and docs. */
  examples?: StatedExample[];
}

export function replyOf<Reply>(answer: Answer<Reply | null> | undefined): Reply {
  if (answer && "reply" in answer && answer.reply) return answer.reply;
  if (!answer || "reply" in answer) throw new Error("A request went unanswered.");
  throw new FactoryError(answer.failure.code, answer.failure.message, answer.failure.remedy);
}

/** An own rule, and the lint root in which it runs. */
export interface LocatedRule extends OwnRule {
  directory: string;
}

/** The rules that the repository defines itself, less those that the settings ignore. */
export async function ownRules(
  workspaces: readonly Workspace[],
  settings?: RefinerSettings,
): Promise<LocatedRule[]> {
  const found: LocatedRule[] = [];
  for (const workspace of workspaces.filter(({ candidates }) => candidates.length > 0)) {
    const [answer] = await ask(workspace, "survey", [{}]);
    found.push(...replyOf(answer).map((rule) => ({ ...rule, directory: workspace.root.directory })));
  }
  // A file that some config loads is examined there, and not also on its own.
  const configured = found.filter(({ module }) => !module);
  const loose = found.filter(
    ({ module }) => module && !configured.some(({ ruleFile }) => ruleFile === module),
  );
  return [...configured, ...loose].filter(
    ({ rule }, index, all) =>
      all.findIndex((other) => other.rule === rule) === index && !settings?.["ignore-rules"]?.includes(rule),
  );
}

export async function examineRules(
  workspace: Workspace,
  targets: readonly Target[],
  effort: Effort,
): Promise<Answer<Examination | null>[]> {
  const { variants = DEFAULT_VARIANTS, seconds = DEFAULT_SECONDS } = effort;
  const requests: ExamineRequest[] = [];
  for (const { examples, reportedFiles = [], vary = true, seed = effort.seed ?? 1, ...target } of targets) {
    const trusted = Boolean(examples ?? target.testFile);
    const written = await readSourceAndExamples(
      workspace,
      { ruleFile: likelyFile(workspace, target), ...target },
      !trusted && vary,
    );
    const budget = { variants, limitMs: seconds * 1000, seed };
    requests.push({
      ...target,
      ...written,
      ...(examples && { examples }),
      trusted,
      reportedFiles,
      vary,
      ...budget,
    });
  }
  return ask(workspace, "examine", requests);
}

/** Whether it really defines the rule that a user named, only the child can tell. */
const likelyFile = (
  { candidates }: Workspace,
  { rule, module, isNamedByUser }: Target,
): string | undefined =>
  isNamedByUser && !module && !rule.startsWith("eslint/")
    ? candidates.find((file) => ruleNameOf(file) === splitRuleId(rule).name)
    : undefined;

export interface Examinations {
  examinations: Examination[];
  failures: { rule: string; message: string }[];
}

/** Examines each rule in its own lint root. One that cannot be examined does not stop the others. */
export async function examineAll(
  workspaces: readonly Workspace[],
  targets: readonly (Target & { directory: string })[],
  effort: Effort,
  isKnown?: (finding: RuleFinding) => boolean,
): Promise<Examinations> {
  const result: Examinations = { examinations: [], failures: [] };
  // Two lint roots may share a folder.
  for (const workspace of new Map(
    workspaces.toReversed().map((each) => [each.root.directory, each]),
  ).values()) {
    const own = targets.filter(({ directory }) => directory === workspace.root.directory);
    for (const [index, answer] of (await examineRules(workspace, own, effort)).entries()) {
      if ("failure" in answer)
        result.failures.push({ rule: own[index]?.rule ?? "", message: answer.failure.message });
      else if (answer.reply) result.examinations.push(answer.reply);
    }
  }
  foldSharedFaults(result.examinations, isKnown);
  return result;
}

/** A fault in a helper is one bug, however many rules call it. */
function foldSharedFaults(examinations: Examination[], isKnown?: (finding: RuleFinding) => boolean): void {
  const firstAt = new Map<string, RuleFinding>();
  const all = examinations.flatMap(({ findings }) => findings);
  const folded = new Set<RuleFinding>();
  for (const finding of all.filter(({ site }) => site).sort(byHarm)) {
    // Only a crash's site is certain, so no other new fault may pass for one that the baseline lists.
    const fault = finding.check === "throws" ? finding.observed : `${finding.check} ${isKnown?.(finding)}`;
    const key = `${finding.site} ${fault}`;
    const first = firstAt.get(key) ?? finding;
    firstAt.set(key, first);
    if (first.rule === finding.rule) continue;
    first.alsoIn = [...new Set([...(first.alsoIn ?? []), finding.rule])];
    // The baseline must list a fault that has another name in this rule, or fixing the first would fail the gate.
    if (finding.fault === first.fault) folded.add(finding);
    else Object.assign(finding, { severity: "minor", isRepeat: isSerious(finding), testCase: undefined });
  }
  for (const each of examinations)
    each.findings = each.findings.filter((finding) => !folded.has(finding)).sort(byHarm);
}

export interface RuleModule extends Effort {
  /** A JavaScript or TypeScript file that exports the rule: absolute, or relative to the repository. */
  module: string;
  examples: Cases;
  /** The id to report it under. */
  rule?: string;
}

/** Examines one rule that need not be in the config. Filter its findings with `isSerious`. */
export async function examineModule(
  repository: Pick<Repository, "root">,
  settings: ScanSettings | undefined,
  { module, examples, rule, ...effort }: RuleModule,
): Promise<Examination> {
  const file = path
    .relative(repository.root, path.resolve(repository.root, module))
    .replaceAll(path.sep, "/");
  const workspace = workspaceFor(await openWorkspaces(repository, settings), file);
  const target = {
    rule: rule ?? `local/${ruleNameOf(file)}`,
    module: file,
    examples: examplesFrom(examples),
  };
  const [answer] = await examineRules(workspace, [target], { variants: MODULE_VARIANTS, ...effort });
  return replyOf(answer);
}

/** Runs findings again under the repository's plain ESLint. Only `reproduces` proves one. */
export async function rerunFindings(
  repository: Pick<Repository, "root">,
  settings: ScanSettings | undefined,
  reproducers: readonly Reproducer[],
): Promise<Rerun[]> {
  const workspaces = await openWorkspaces(repository, settings);
  const reruns = new Map<Reproducer | undefined, Rerun>();
  for (const workspace of workspaces) {
    const own = reproducers.filter(({ filename }) => workspaceFor(workspaces, filename) === workspace);
    for (const [index, answer] of (await ask(workspace, "rerun", own)).entries()) {
      const rerun: Rerun =
        "reply" in answer ? answer.reply : { status: "unknown", reason: answer.failure.message };
      reruns.set(own[index], rerun);
    }
  }
  return reproducers.flatMap((reproducer) => reruns.get(reproducer) ?? []);
}
