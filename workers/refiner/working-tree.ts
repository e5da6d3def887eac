import path from "node:path";
import type { Caller } from "../../checkout/caller.ts";
import { readSettings } from "../../checkout/settings.ts";
import { FactoryError } from "../../plans/errors.ts";
import { badOption, checkCount } from "../../plans/options.ts";
import { isListed, readBaseline, updateBaseline } from "./baseline.ts";
import { isSourceFile } from "./candidate-files.ts";
import { earlierTexts } from "./earlier-texts.ts";
import { isSerious, type RuleFinding } from "./finding.ts";
import type { Answer, Examination } from "./protocol.ts";
import {
  effortFrom,
  examineAll,
  examineRules,
  ownRules,
  replyOf,
  type Effort,
  type Target,
} from "./refine.ts";
import { ruleNameOf } from "./rule-id.ts";
import { workspaceFor, openWorkspaces, type Workspace } from "./workspace.ts";

export interface RefineOptions {
  rule?: string;
  /** A file of RuleTester cases for `rule`. */
  examples?: string;
  /** A git ref. Only what the working tree changed since its merge base with it is examined. */
  against?: string;
  /** Lists the serious findings in the baseline. */
  updateBaseline?: boolean;
  variants?: number;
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
  const { against, seconds, variants, seed } = options;
  if (options.examples && !options.rule) {
    const message = `${optionName("examples")} belongs to one rule.`;
    throw new FactoryError("bad_option", message, `Name it with ${optionName("rule")}.`);
  }
  if (seconds !== undefined && !(seconds > 0 && Number.isFinite(seconds)))
    throw badOption(optionName("seconds"), seconds, "Give a positive number.");
  checkCount(optionName("seed"), seed);
  checkCount(optionName("variants"), variants);
  if (against !== undefined && options.updateBaseline) {
    const message = `${optionName("against")} shows only a change, and a baseline lists everything.`;
    throw new FactoryError("bad_option", message, "Give one of the two.");
  }
  const repository = await caller.repository();
  const settings = await readSettings(repository.root);
  let baseline = await readBaseline(repository.root);
  const usual = effortFrom(settings.refiner);
  const effort: Effort = { variants: variants ?? usual.variants, seconds: seconds ?? usual.seconds, seed };
  const before =
    against === undefined ? undefined : await earlierTexts(repository, against, optionName("against"));
  const workspaces = await openWorkspaces(repository, settings.scan);

  progress(`Examining ${options.rule ?? "this repository's own rules"}`);
  const { examinations, failures } = options.rule
    ? { examinations: await examineNamed(caller, options, workspaces, { ...effort, before }), failures: [] }
    : await examineAll(
        workspaces,
        (await ownRules(workspaces, settings.refiner)).map((rule) => ({ ...rule, before })),
        effort,
        (finding) => !options.updateBaseline && isListed(baseline, finding),
      );

  if (options.updateBaseline) baseline = await updateBaseline(repository.root, examinations);
  for (const finding of examinations.flatMap(({ findings }) => findings))
    if (isListed(baseline, finding)) finding.known = true;
  for (const { rule, message } of failures) warn(`${rule} was not examined. ${message}`);
  return { examinations, failures };
}

export function refineResult({ examinations, failures }: Refinement): RefineResult & { rules: object[] } {
  const rules = examinations.map(({ findings, ...rest }) => ({ ...rest, findings: findings.length }));
  const all = examinations.flatMap(({ findings }) => findings);
  return {
    findings: [...all.filter(isSerious), ...all.filter((finding) => !isSerious(finding))],
    rules,
    failures,
  };
}

async function examineNamed(
  { cwd, warn }: Caller,
  { rule: named = "", ...options }: RefineOptions,
  workspaces: Workspace[],
  { before, ...effort }: Effort & Pick<Target, "before">,
): Promise<Examination[]> {
  const { root } = workspaceFor(workspaces).repository;
  const relative = (file: string): string =>
    path.relative(root, path.resolve(cwd, file)).replaceAll(path.sep, "/");
  const given = options.examples
    ? await (
        await import("./examples/from-file.ts")
      ).readExamples(path.resolve(cwd, options.examples), options.examples)
    : undefined;
  const module = isSourceFile(named) ? relative(named) : undefined;
  const rule = module ? `local/${ruleNameOf(module)}` : named;
  const target: Target = { rule, module, isNamedByUser: true, before, ...given };

  // Only some of a monorepo's configs may know the rule.
  let answer: Answer<Examination | null> | undefined;
  for (const workspace of new Set([workspaceFor(workspaces, module ?? `${relative(".")}/`), ...workspaces])) {
    [answer] = await examineRules(workspace, [target], effort);
    if (answer && "reply" in answer) break;
  }
  if (answer && "reply" in answer && !answer.reply) return [];
  const examination = replyOf(answer);
  if (!module && examination.rule.endsWith(`/${named}`))
    warn(`Examined this repository's own ${examination.rule}.`);
  if (given && examination.unusable.length === (given.examples?.length ?? examination.cases)) {
    const message = [
      `No example in ${options.examples} could be linted:`,
      ...examination.unusable.slice(0, 5),
    ].join("\n  - ");
    throw new FactoryError("bad_examples", message, "Correct their code, filename or options.");
  }
  if (given) for (const problem of examination.unusable) warn(`Skipped the example ${problem}`);
  return [examination];
}
