import path from "node:path";
import { gitIfPresent } from "../../checkout/git.ts";
import type { Repository } from "../../checkout/repository.ts";
import { isTestFile } from "../../checkout/test-files.ts";
import { FactoryError } from "../../plans/errors.ts";
import type { RefinerSettings } from "../../plans/settings/refiner.ts";
import type { ScanSettings } from "../../plans/settings/scan.ts";
import { examplesFrom, type Cases } from "./examples/case.ts";
import { readSourceAndExamples } from "./examples/gather.ts";
import type { StatedExample } from "./finding.ts";
import type { Answer, Examination, ExamineRequest, OwnRule, Rerun, RuleRef } from "./protocol.ts";
import type { Reproducer } from "./reproducer.ts";
import { ruleNameOf, withoutTestSuffix } from "./rule-id.ts";
import { ask, isSourceFile, workspaceFor, openWorkspaces, type Workspace } from "./workspace.ts";

export const DEFAULT_SECONDS = 2.2;

export interface Effort {
  /** For each rule. */
  seconds?: number;
  seed?: number;
}

export interface Target extends RuleRef {
  /** The rule's source, if it is the repository's own. */
  file?: string;
  /** Given by the caller, in place of those in the rule's tests and docs. */
  examples?: StatedExample[];
  reportedFiles?: string[];
  vary?: boolean;
  seed?: number;
}

export function replyOf<Reply>(answer: Answer<Reply> | undefined): Reply {
  if (answer && "reply" in answer) return answer.reply;
  if (!answer) throw new Error("A request went unanswered.");
  throw new FactoryError(answer.failure.code, answer.failure.message, answer.failure.remedy);
}

/** Patterns for `git grep`: a rule has a `create` function and reports, and a test starts a runner or asserts. */
const RULE_CODE = [
  "(^|[^.[:alnum:]])create['\"]?[[:space:]]*[(:,=]|exports\\.create|\\(context\\)",
  "[rR]eport[[:alnum:]]*\\(|messageId",
];
const TEST_CODE = "RuleTester|[tT]ester\\.run\\(|^(await )?(describe|suite|it|test|assert|expect)[.(]";

/** The files that look as if they define a rule: in a commit, or else in the working tree. */
export async function ruleCandidates(root: string, commit?: string): Promise<string[]> {
  const filesWith = async (patterns: string[], pathspecs: string[]): Promise<string[]> => {
    const search = ["grep", "-lzIE", "--all-match", ...patterns.flatMap((pattern) => ["-e", pattern])];
    const found = await gitIfPresent(root, [...search, commit ?? "--untracked", "--", ...pathspecs]);
    return (found?.split("\0").slice(0, -1) ?? []).map((file) =>
      commit ? file.slice(commit.length + 1) : file,
    );
  };
  const sources = ["*.js", "*.cjs", "*.mjs", "*.ts", "*.cts", "*.mts", ":(exclude,glob)**/node_modules/**"];
  const files = (await filesWith(RULE_CODE, sources)).filter(isSourceFile);
  // `no-focused-test.js` may be a rule or the test of `no-focused`, so its text decides.
  const unclear = files.filter(
    (file) => /-(test|spec)\.\w+$/.test(file) && !isTestFile(withoutTestSuffix(file)),
  );
  const tests =
    unclear.length > 0
      ? await filesWith(
          [TEST_CODE],
          unclear.map((file) => `:(literal)${file}`),
        )
      : [];
  return files.filter((file) => (unclear.includes(file) ? !tests.includes(file) : !isTestFile(file)));
}

/** An own rule, and the lint root in which it runs. */
export interface LocatedRule extends OwnRule {
  directory: string;
}

/** The rules that the repository defines itself, less those that the settings ignore. */
export async function ownRules(
  workspaces: readonly Workspace[],
  candidates: string[],
  settings?: RefinerSettings,
): Promise<LocatedRule[]> {
  const found: LocatedRule[] = [];
  for (const workspace of candidates.length > 0 ? workspaces : []) {
    const [answer] = await ask(workspace, "survey", [{ candidates }]);
    found.push(...replyOf(answer).map((rule) => ({ ...rule, directory: workspace.root.directory })));
  }
  // A file that some config loads is examined there, and not also on its own.
  const configured = found.filter(({ module }) => !module);
  const loose = found.filter(({ module, file }) => module && !configured.some((rule) => rule.file === file));
  return [...configured, ...loose].filter(
    ({ rule }, index, all) =>
      all.findIndex((other) => other.rule === rule) === index && !settings?.["ignore-rules"]?.includes(rule),
  );
}

export async function examineRules(
  workspace: Workspace,
  targets: readonly Target[],
  effort: Effort,
): Promise<Answer<Examination>[]> {
  const budgetMs = (effort.seconds ?? DEFAULT_SECONDS) * 1000;
  const requests: ExamineRequest[] = [];
  for (const target of targets) {
    const { rule, module, examples, reportedFiles = [], vary = true, seed = effort.seed ?? 1 } = target;
    const written = await readSourceAndExamples(workspace, target, !examples && vary);
    const given = examples ? { examples, trusted: true } : { trusted: false };
    requests.push({ rule, module, ...written, ...given, reportedFiles, vary, budgetMs, seed });
  }
  return ask(workspace, "examine", requests);
}

export interface Examinations {
  examinations: Examination[];
  failures: { rule: string; message: string }[];
}

/** Examines each rule in its own lint root. One that cannot be examined does not stop the others. */
export async function examineAll(
  workspaces: readonly Workspace[],
  targets: readonly (Target & { directory: string })[],
  effort: Effort,
): Promise<Examinations> {
  const result: Examinations = { examinations: [], failures: [] };
  for (const workspace of workspaces) {
    const own = targets.filter(({ directory }) => directory === workspace.root.directory);
    for (const [index, answer] of (await examineRules(workspace, own, effort)).entries()) {
      if ("reply" in answer) result.examinations.push(answer.reply);
      else result.failures.push({ rule: own[index]?.rule ?? "", message: answer.failure.message });
    }
  }
  return result;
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
    file,
    examples: examplesFrom(examples),
  };
  const [answer] = await examineRules(workspace, [target], effort);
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
