import path from "node:path";
import { readSettings } from "../../checkout/settings.ts";
import { FactoryError } from "../../plans/errors.ts";
import { plural } from "../../prompts/markdown.ts";
import { describeExamination } from "../../workers/refiner/describe.ts";
import {
  isSourceFile,
  workspaceFor,
  openWorkspaces,
  type Workspace,
} from "../../workers/refiner/workspace.ts";
import type { Answer, Examination } from "../../workers/refiner/protocol.ts";
import {
  examineAll,
  examineRules,
  ownRules,
  replyOf,
  ruleCandidates,
  type Effort,
  type Target,
} from "../../workers/refiner/refine.ts";
import { ruleNameOf, splitRuleId } from "../../workers/refiner/rule-id.ts";
import type { Handler, Invocation } from "../command.ts";

interface Options {
  rule?: string;
  examples?: string;
  seconds?: string;
  seed?: string;
}

const refine: Handler<Options> = async (invocation) => {
  const { options, progress, warn } = invocation;
  if (options.examples && !options.rule)
    throw new FactoryError("bad_option", "--examples belongs to one rule.", "Name it with --rule.");
  const repository = await invocation.repository();
  const settings = await readSettings(repository.root);
  const effort: Effort = {
    seconds:
      positive("--seconds", options.seconds, Number.isFinite) ?? settings.refiner?.["seconds-per-rule"],
    seed: positive("--seed", options.seed, Number.isSafeInteger),
  };
  const workspaces = await openWorkspaces(repository, settings.scan);

  progress(`Examining ${options.rule ?? "this repository's own rules"}`);
  const { examinations, failures } = options.rule
    ? { examinations: [await examineNamed(invocation, options.rule, workspaces, effort)], failures: [] }
    : await examineAll(
        workspaces,
        await ownRules(workspaces, await ruleCandidates(repository.root), settings.refiner),
        effort,
      );

  for (const { rule, message } of failures) warn(`${rule} was not examined. ${message}`);
  const findings = examinations.flatMap((examination) => examination.findings);
  const total = `${plural(findings.length, "finding")} in ${plural(examinations.length, "rule")}.`;
  return {
    json: {
      findings,
      rules: examinations.map(({ findings, ...rest }) => ({ ...rest, findings: findings.length })),
      failures,
    },
    text: () =>
      examinations.length + failures.length === 0
        ? "This repository defines no rules of its own. Name any other with: eslint-factory refine --rule ID"
        : [...examinations.map(describeExamination), total].join("\n\n"),
    exitCode: failures.length > 0 ? 2 : findings.length > 0 ? 1 : 0,
  };
};
export default refine;

function positive(
  flag: string,
  text: string | undefined,
  isAllowed: (value: number) => boolean,
): number | undefined {
  if (text === undefined || (Number(text) > 0 && isAllowed(Number(text))))
    return text === undefined ? undefined : Number(text);
  throw new FactoryError(
    "bad_option",
    `${flag} cannot be "${text}".`,
    `Give a positive number, such as ${flag} 5.`,
  );
}

async function examineNamed(
  { cwd, options, warn }: Invocation<Options>,
  named: string,
  workspaces: Workspace[],
  effort: Effort,
): Promise<Examination> {
  const { root } = workspaceFor(workspaces).repository;
  const relative = (file: string): string =>
    path.relative(root, path.resolve(cwd, file)).replaceAll(path.sep, "/");
  const examples = options.examples
    ? await (
        await import("../../workers/refiner/examples/from-file.ts")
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
