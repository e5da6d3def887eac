// How many known, since fixed bugs `refine` finds from a rule's ordinary examples.
// Usage: npx tsx bench/rule-bugs.ts CASES.json BUGGY_FOLDER FIXED_FOLDER [PACKAGE_PATTERN]
// Each folder's node_modules holds ESLint, the TypeScript parser, and one version of the cases' plugins.
import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { ESLint, Linter } from "eslint";
import { cli } from "../testing/cli.ts";
import { createRepository } from "../testing/repository.ts";
import type { RuleFinding } from "../workers/refiner/finding.ts";
import { applyEdits } from "../workers/refiner/syntax/nodes.ts";
import { median, printTable } from "./measure.ts";

interface Case {
  id: string;
  package: string;
  rule: string;
  kind: string;
  parser: "espree" | "typescript";
  options: unknown[];
  exampleOptions?: unknown[];
  examples: object;
}

const [casesFile = "", buggy = "", fixed = "", packagePattern = ""] = process.argv.slice(2);
const cases = (JSON.parse(readFileSync(casesFile, "utf8")) as Case[]).filter((each) =>
  new RegExp(packagePattern).test(each.package),
);

const prefixOf = (name: string): string => name.replace(/eslint-plugin-|\/eslint-plugin|@/g, "");
const idOf = (each: Case): string =>
  each.package === "eslint" ? each.rule : `${prefixOf(each.package)}/${each.rule}`;

function configText(each: Case): string {
  const lines = [`const config = { files: ["**/*.js", "**/*.ts"] };`];
  if (each.package !== "eslint")
    lines.push(
      `config.plugins = { "${prefixOf(each.package)}": (await import("${each.package}")).default };`,
    );
  if (each.parser === "typescript")
    lines.push(`config.languageOptions = { parser: (await import("@typescript-eslint/parser")).default };`);
  lines.push(
    `config.rules = ${JSON.stringify({ [idOf(each)]: ["error", ...(each.exampleOptions ?? each.options)] })};`,
  );
  return [...lines, "export default [config];"].join("\n");
}

/** What plain ESLint does with a finding, in as much detail as its kind is about. */
async function behaviourIn(
  folder: string,
  each: Case,
  { code, filename, options, kind, languageOptions }: RuleFinding,
): Promise<string> {
  const load = createRequire(path.resolve(folder, "package.json"));
  const plugin = (await import(pathToFileURL(load.resolve(each.package)).href)) as { default: ESLint.Plugin };
  const config: Linter.Config = {
    files: ["**/*.*"],
    plugins: each.package === "eslint" ? {} : { [prefixOf(each.package)]: plugin.default },
    languageOptions: {
      ...languageOptions,
      ...(each.parser === "typescript" && { parser: load("@typescript-eslint/parser") }),
    },
    rules: { [idOf(each)]: ["error", ...options] },
  };
  try {
    const reports = new (load("eslint") as { Linter: typeof Linter }).Linter().verify(
      code,
      [config],
      filename,
    );
    if (kind === "message") return JSON.stringify(reports.map(({ message }) => message));
    if (!kind.startsWith("fix-")) return kind === "crash" ? "finished" : String(reports.length);
    const fixes = reports.flatMap(({ fix, suggestions = [] }) =>
      [fix ?? [], ...suggestions.map((suggestion) => suggestion.fix)].flat(),
    );
    return JSON.stringify(fixes.map((fix) => applyEdits(code, [fix])));
  } catch {
    return "crashed";
  }
}

const rows: { id: string; kind: string; found: boolean; findings: number; seconds: number }[] = [];
for (const each of cases) {
  const files = { "eslint.config.mjs": configText(each), "examples.json": JSON.stringify(each.examples) };
  const { root } = createRepository(files, { installed: false });
  symlinkSync(path.resolve(buggy, "node_modules"), path.join(root, "node_modules"), "junction");
  const start = performance.now();
  const result = await cli(root, ["refine", "--rule", idOf(each), "--examples", "examples.json", "--json"]);
  const seconds = (performance.now() - start) / 1000;
  rmSync(path.dirname(root), { recursive: true });

  const findings = (result.json().findings ?? []) as RuleFinding[];
  let found = false;
  for (const finding of findings.filter(({ kind }) => kind === each.kind)) {
    found ||= (await behaviourIn(buggy, each, finding)) !== (await behaviourIn(fixed, each, finding));
  }
  rows.push({ id: each.id, kind: each.kind, found, findings: findings.length, seconds });
}

printTable(
  ["Case", "Kind", "Found", "Findings", "Seconds"],
  rows.map(({ id, kind, found, findings, seconds }) => [id, kind, found ? "yes" : "no", findings, seconds]),
);
console.log(
  `\nFound ${rows.filter(({ found }) => found).length} of ${rows.length}; median ${median(rows.map(({ seconds }) => seconds)).toFixed(1)} s.`,
);
