import { plural } from "../../prompts/markdown.ts";
import { describeExamination } from "../../workers/refiner/describe.ts";
import { refineResult, refineWorkingTree, type RefineOptions } from "../../workers/refiner/working-tree.ts";
import type { Invocation, Reply } from "../command.ts";

export default async function refine(invocation: Invocation<RefineOptions>): Promise<Reply> {
  const { examinations, failures } = await refineWorkingTree(invocation, invocation.options);
  const json = refineResult({ examinations, failures });
  const total = `${plural(json.findings.length, "finding")} in ${plural(examinations.length, "rule")}.`;
  return {
    json,
    text: () =>
      examinations.length + failures.length === 0
        ? "This repository defines no rules of its own. Name any other with: eslint-factory refine --rule ID"
        : [...examinations.map(describeExamination), total].join("\n\n"),
    exitCode: failures.length > 0 ? 2 : json.findings.length > 0 ? 1 : 0,
  };
}
