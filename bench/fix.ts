// Usage: tsx bench/fix.ts REPOSITORY...
// What `fix` removes beside `eslint --fix`, and what it costs beside one ESLint run and one type check.
// Each repository needs its dependencies installed. The fixes stay in its working tree, to be reviewed and tested.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import type { ESLint } from "eslint";
import { openRepository } from "../checkout/repository.ts";
import { lintRoots } from "../checkout/scan/roots.ts";
import { readSettings } from "../checkout/settings.ts";
import { cliPath } from "../testing/cli.ts";
import type { FixResult } from "../workers/monster/fix/working-tree.ts";
import { measure, printTable, type Cost } from "./measure.ts";

const folder = mkdtempSync(path.join(os.tmpdir(), "bench-fix-"));
const output = path.join(folder, "output.json");

function run<Output>(cwd: string, command: string[]): Cost & { output: Output } {
  const cost = measure({ cwd, command: ["sh", "-c", '"$@" > "$0"', output, ...command] });
  return { ...cost, output: JSON.parse(readFileSync(output, "utf8")) as Output };
}

type Report = { results: ESLint.LintResult[]; metadata: { rulesMeta: Record<string, { type?: string }> } };
/** Findings under a disable comment count, since `fix` works on them too. */
const rulesIn = (reports: Report[]): string[] =>
  reports.flatMap(({ results }) =>
    results.flatMap(({ messages, suppressedMessages }) =>
      [...messages, ...suppressedMessages].map(({ ruleId }) => ruleId ?? ""),
    ),
  );

const rows = [];
for (const root of process.argv.slice(2).map((name) => path.resolve(name))) {
  const roots = await lintRoots(await openRepository(root), (await readSettings(root)).scan);
  const eslint = (...more: string[]): (Cost & { output: Report })[] =>
    roots.map(({ directory, flags, patterns, env }) => {
      const variables = Object.entries(env ?? {}).map((pair) => pair.join("="));
      // In a single run, typed rules would see no other file after a fix.
      if (more.length > 0) variables.push("TSESTREE_SINGLE_RUN=false");
      const format = ["--format", "json-with-metadata"];
      return run(path.join(root, directory), [
        "env",
        ...variables,
        "npx",
        "--no",
        "--",
        "eslint",
        ...flags,
        ...format,
        ...more,
        ...patterns,
      ]);
    });
  const plain = eslint();
  const isFixable = plain.some(({ output: { results } }) =>
    results.some(({ messages }) => messages.some(({ fix }) => fix)),
  );
  const autofixed = isFixable ? eslint("--fix-dry-run") : plain;
  const checkTypes = (): (Cost & { errors: number })[] =>
    roots
      .map(({ directory }) => path.join(root, directory))
      .flatMap((cwd) => {
        const config = ["tsconfig.app.json", "tsconfig.json"].find((name) =>
          existsSync(path.join(cwd, name)),
        );
        if (!config) return [];
        const command = `npx --no -- tsc --project ${config} --noEmit --incremental false`.split(" ");
        const cost = measure({ cwd, command, output, exitCodes: [0, 1, 2] });
        return { ...cost, errors: readFileSync(output, "utf8").split("error TS").length - 1 };
      });
  const typeChecks = checkTypes();
  const fix = (): Cost & { output: FixResult } =>
    run(root, [
      process.execPath,
      cliPath,
      "--cache-dir",
      path.join(folder, path.basename(root)),
      "fix",
      "--write",
      "--json",
    ]);
  const first = fix();
  const diff = (): string =>
    execFileSync("git", ["diff"], { cwd: root, encoding: "utf8", maxBuffer: Infinity });
  const afterFirst = diff();
  const typeErrors = [typeChecks, checkTypes()].map((runs) =>
    runs.reduce((sum, { errors }) => sum + errors, 0),
  );
  console.error(
    JSON.stringify({ root, lint: plain.map(({ cpuSeconds }) => cpuSeconds), typeChecks, ...first }),
  );
  fix();

  const meta = Object.assign(
    {},
    ...plain.map((each) => each.output.metadata.rulesMeta),
  ) as Report["metadata"]["rulesMeta"];
  const [before, left] = [plain, autofixed].map((runs) => rulesIn(runs.map((each) => each.output))) as [
    string[],
    string[],
  ];
  const fixed = first.output.fixed.flatMap(({ rule, count }) => Array<string>(count).fill(rule));
  const counts = (isOfKind: (rule: string) => boolean): string => {
    const [all, byEslint, byFix] = [before, left, fixed].map((rules) => rules.filter(isOfKind).length) as [
      number,
      number,
      number,
    ];
    return `${byFix} / ${all - byEslint} / ${all}`;
  };
  const isLayout = (rule: string): boolean => meta[rule]?.type === "layout";
  const limit = [...plain, ...typeChecks].reduce((sum, { cpuSeconds }) => sum + cpuSeconds, 0);
  rows.push([
    path.basename(root),
    counts((rule) => !isLayout(rule)),
    counts((rule) => /no-unused-(vars|imports)$/.test(rule)),
    counts((rule) => rule.endsWith("no-explicit-any")),
    counts(isLayout),
    first.cpuSeconds / limit,
    Math.round(first.peakMb),
    typeErrors.join(", then "),
    diff() === afterFirst ? "nothing" : "more",
  ]);
}
console.log("Counts are: removed by fix / removed by eslint --fix / all.");
printTable(
  [
    "Repository",
    "Not layout",
    "Unused",
    "any",
    "Layout",
    "CPU, in lint + type check",
    "MB",
    "Type errors",
    "A second fix",
  ],
  rows,
);
