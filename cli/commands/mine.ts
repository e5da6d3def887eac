import { plural } from "../../prompts/markdown.ts";
import type { RuleSummary } from "../../workers/miner/summary.ts";
import { mineWorkingTree, type MineOptions } from "../../workers/miner/working-tree.ts";
import type { Invocation, Reply } from "../command.ts";

const SHOWN = 3;

export default async function mine(invocation: Invocation<MineOptions>): Promise<Reply> {
  const { out } = invocation.options;
  const result = await mineWorkingTree(invocation, invocation.options);
  const { rules } = result;
  const commits = plural(result.commits, "commit");
  const closing =
    out === undefined ? "To write them out: eslint-factory mine --out DIR" : `They are written to ${out}.`;
  return {
    json: result,
    text: () =>
      rules.length === 0
        ? `No convention worth a rule was found in ${commits}.`
        : [...rules.map(describe), `${plural(rules.length, "rule")} from ${commits}. ${closing}`].join(
            "\n\n",
          ),
  };
}

function describe(
  { name, before, after, message, files, evidence, violations, stockRule }: RuleSummary,
  index: number,
): string {
  const places = violations.slice(0, SHOWN).map(({ file, line }) => `${file}:${line}`);
  const more = violations.length > SHOWN ? ", …" : "";
  return [
    `${index + 1}. ${name}${stockRule ? " (ESLint's own rule: turn it on)" : ""}`,
    after ? `${before}  →  ${after}` : message,
    `In ${files.join(", ")}`,
    evidence.summary +
      (evidence.definition ? ` See ${evidence.definition.file}:${evidence.definition.line}` : ""),
    ...evidence.commits.slice(0, SHOWN).map(({ hash, subject }) => `  ${hash.slice(0, 8)} ${subject}`),
    violations.length === 0
      ? "No violation today."
      : `${plural(violations.length, "violation")}: ${places.join(", ")}${more}`,
  ].join("\n   ");
}
