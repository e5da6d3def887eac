import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { headCommit } from "../../checkout/repository.ts";
import { readSettings } from "../../checkout/settings.ts";
import { readTextIfPresent } from "../../checkout/text-file.ts";
import { FactoryError } from "../../plans/errors.ts";
import { plural } from "../../prompts/markdown.ts";
import { mine, type MinedRule } from "../../workers/miner/mine.ts";
import { ruleSource } from "../../workers/miner/rule/source.ts";
import { summarise, type RuleSummary } from "../../workers/miner/summary.ts";
import { readWorkingTree, type Files } from "../../workers/miner/tree/files.ts";
import type { Handler } from "../command.ts";

const SHOWN = 3;

const handler: Handler<{ out?: string; limit?: string }> = async (invocation) => {
  const { out, limit = "10" } = invocation.options;
  if (!/^[1-9]\d*$/.test(limit)) {
    throw new FactoryError("bad_limit", `--limit ${limit} is not a count.`, "Give a whole number from 1 up.");
  }
  const repository = await invocation.repository();
  const [commit, settings, files] = await Promise.all([
    headCommit(repository),
    readSettings(repository.root),
    readWorkingTree(repository.root),
  ]);
  const { progress } = invocation;
  const { rules, commits, shallow } = await mine(repository, {
    commit,
    files,
    settings: settings.miner,
    limit: Number(limit),
    progress,
  });
  if (shallow) {
    invocation.warn(
      `This is a shallow clone, so only ${plural(commits, "commit")} could be read. For more: git fetch --unshallow`,
    );
  }
  const modules = out === undefined ? [] : await writeRules(rules, path.resolve(invocation.cwd, out), files);
  const listed = rules.map((rule, index) => ({ ...summarise(rule), module: modules[index] }));
  const closing =
    out === undefined ? "To write them out: eslint-factory mine --out DIR" : `They are written to ${out}.`;
  return {
    json: { rules: listed, commits, shallow },
    text: () =>
      rules.length === 0
        ? `No convention worth a rule was found in ${plural(commits, "commit")}.`
        : [
            ...listed.map(describe),
            `${plural(rules.length, "rule")} from ${plural(commits, "commit")}. ${closing}`,
          ].join("\n\n"),
  };
};
export default handler;

/** A file that is there with other contents may be a person's edit, so the new one goes beside it. */
async function writeRules(rules: MinedRule[], folder: string, files: Files): Promise<string[]> {
  const { formatCode, styleOf } = await import("../../workers/miner/proposal/style.ts");
  const style = styleOf(files);
  await mkdir(folder, { recursive: true });
  const modules: string[] = [];
  for (const rule of rules) {
    const code = await formatCode("rule.mjs", ruleSource(rule, rule.scope, "esm"), style);
    let file = path.join(folder, `${rule.name}.mjs`);
    for (let copy = 2; ((await readTextIfPresent(file)) ?? code) !== code; copy++) {
      file = path.join(folder, `${rule.name}.${copy}.mjs`);
    }
    await writeFile(file, code);
    modules.push(file);
  }
  return modules;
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
