import path from "node:path";
import type { Caller } from "../../checkout/caller.ts";
import { readSettings } from "../../checkout/settings.ts";
import { FactoryError } from "../../plans/errors.ts";
import { badOption, checkCount } from "../../plans/options.ts";
import type { RuleFinding } from "./finding.ts";
import type { Answer, Examination } from "./protocol.ts";
import {
  examineAll,
  examineRules,
  ownRules,
  replyOf,
  ruleCandidates,
  type Effort,
  type Target,
} from "./refine.ts";
import { ruleNameOf, splitRuleId } from "./rule-id.ts";
import { isSourceFile, workspaceFor, openWorkspaces, type Workspace } from "./workspace.ts";

export interface RefineOptions {
  rule?: string;
  /** A file of RuleTester cases for `rule`. */
  examples?: string;
  seconds?: number;
  seed?: number;
}

interface Refinement {
  examinations: Examination[];
  /** The rules that could not be examined. */
  failures: { rule: string; message: string }[];
}

export interface RefineResult extends Pick<Refinement, "failures"> {
  findings: RuleFinding[];
}

export async function refineWorkingTree(caller: Caller, options: RefineOptions): Promise<Refinement> {
  const { progress, warn, optionName } = caller;
  const { seconds, seed } = options;
  if (options.examples && !options.rule) {
    const message = `${optionName("examples")} belongs to one rule.`;
    throw new FactoryError("bad_option", message, `Name it with ${optionName("rule")}.`);
  }
  if (seconds !== undefined && !(seconds > 0 && Number.isFinite(seconds)))
    throw badOption(optionName("seconds"), seconds, "Give a positive number.");
  checkCount(optionName("seed"), seed);
  const repository = await caller.repository();
  const settings = await readSettings(repository.root);
  const effort: Effort = { seconds: seconds ?? settings.refiner?.["seconds-per-rule"], seed };
  const workspaces = await openWorkspaces(repository, settings.scan);

  progress(`Examining ${options.rule ?? "this repository's own rules"}`);
  const { examinations, failures } = options.rule
    ? { examinations: [await examineNamed(caller, options, workspaces, effort)], failures: [] }
    : await examineAll(
        workspaces,
        await ownRules(workspaces, await ruleCandidates(repository.root), settings.refiner),
        effort,
      );

  for (const { rule, message } of failures) warn(`${rule} was not examined. ${message}`);
  return { examinations, failures };
}

export function refineResult({ examinations, failures }: Refinement): RefineResult & { rules: object[] } {
  const rules = examinations.map(({ findings, ...rest }) => ({ ...rest, findings: findings.length }));
  return { findings: examinations.flatMap(({ findings }) => findings), rules, failures };
}

async function examineNamed(
  { cwd, warn }: Caller,
  { rule: named = "", ...options }: RefineOptions,
  workspaces: Workspace[],
  effort: Effort,
): Promise<Examination> {
  const { root } = workspaceFor(workspaces).repository;
  const relative = (file: string): string =>
    path.relative(root, path.resolve(cwd, file)).replaceAll(path.sep, "/");
  const examples = options.examples
    ? await (
        await import("./examples/from-file.ts")
      ).readExamples(path.resolve(cwd, options.examples), options.examples)
    : undefined;
  const module = isSourceFile(named) ? relative(named) : undefined;
  const file =
    module ?? (await ruleCandidates(root)).find((each) => ruleNameOf(each) === splitRuleId(named).name);
  const target: Target = { rule: module ? `local/${ruleNameOf(module)}` : named, module, file, examples };

  // Only some of a monorepo's configs may know the rule.
  let answer: Answer<Examination> | undefined;
  for (const workspace of new Set([workspaceFor(workspaces, module ?? `${relative(".")}/`), ...workspaces])) {
    [answer] = await examineRules(workspace, [target], effort);
    if (answer && "reply" in answer) break;
  }
  const examination = replyOf(answer);
  if (examples && examination.unusable.length === examples.length) {
    const message = [
      `No example in ${options.examples} could be linted:`,
      ...examination.unusable.slice(0, 5),
    ].join("\n  - ");
    throw new FactoryError("bad_examples", message, "Correct their code, filename or options.");
  }
  if (examples) for (const problem of examination.unusable) warn(`Skipped the example ${problem}`);
  return examination;
}
