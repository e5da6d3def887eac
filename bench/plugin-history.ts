// How many bugs that a plugin's maintainers fixed `refine` finds in the commit before, with the tests of that day.
// Usage: npx tsx bench/plugin-history.ts CLONE NODE_MODULES [MOST | CASES.json]
// Without a file of cases, it takes the newest fixes: each commit whose subject speaks of a crash or a fixer, that edits
// one rule, and whose own tests hold a case on which the earlier rule crashes or offers another autofix.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import type { ESLint } from "eslint";
import { globSync } from "tinyglobby";
import { requireFromLintRoot } from "../checkout/scan/installation.ts";
import { isTestFile } from "../checkout/test-files.ts";
import { cli } from "../testing/cli.ts";
import { isSourceFile } from "../workers/refiner/candidate-files.ts";
import { RepositoryTests } from "../workers/refiner/examples/from-repository.ts";
import { TestLoader } from "../workers/refiner/examples/load-tests.ts";
import type { RuleFinding } from "../workers/refiner/finding.ts";
import type { Example } from "../workers/refiner/reproducer.ts";
import { ruleNameOf } from "../workers/refiner/rule-id.ts";
import { Modules } from "../workers/refiner/runner/modules.ts";
import { rulesIn } from "../workers/refiner/runner/own-rules.ts";
import { RepositoryConfig } from "../workers/refiner/runner/repository-config.ts";
import { SnippetLinter } from "../workers/refiner/runner/snippet-linter.ts";
import { openSubject } from "../workers/refiner/runner/subject.ts";
import { Trial } from "../workers/refiner/runner/trial.ts";
import { printTable } from "./measure.ts";

interface Fix {
  fixCommit: string;
  ruleFile: string;
  /** `crash`, `autofix`, `false-positive` or `false-negative`. */
  kind?: string;
}

const [clone = "", modules = "", choice = "10"] = process.argv
  .slice(2)
  .map((each) => (/^\d+$/.test(each) ? each : path.resolve(each)));
const git = (...args: string[]): string =>
  execFileSync("git", ["-C", clone, ...args], { encoding: "utf8", stdio: "pipe" }).trim();
const scratch = mkdtempSync(path.join(os.tmpdir(), "plugin-history-"));
symlinkSync(modules, path.join(scratch, "node_modules"), "junction");
process.chdir(scratch);
const eslint = requireFromLintRoot()("eslint") as { ESLint: typeof ESLint };

/** The plugin's lint config of that day needs packages of that day, and says nothing about its rules. */
function checkOut(commit: string): string {
  const root = path.join(mkdtempSync(path.join(scratch, "commit-")), "plugin");
  git("clone", "--shared", "--no-checkout", ".", root);
  git("-C", root, "checkout", git("rev-parse", commit));
  for (const file of globSync(["eslint.config.*", "**/.eslintrc*"], { cwd: root, absolute: true, dot: true }))
    rmSync(file);
  writeFileSync(path.join(root, "eslint.config.mjs"), "export default [{}];");
  mkdirSync(path.join(root, ".github"), { recursive: true });
  writeFileSync(path.join(root, ".github/eslint-factory.json"), '{ "scan": { "patterns": ["."] } }');
  return root;
}

/** What the rule does with a snippet under plain ESLint, for each kind of bug. */
async function behaviourAt(
  root: string,
  ruleFile: string,
): Promise<(example: Example) => Record<string, string>> {
  const [rule] = rulesIn(await new Modules().import(path.join(root, ruleFile)));
  if (!rule) throw new Error(`${ruleFile} exports no rule.`);
  const repository = Object.assign(new RepositoryConfig(root, new eslint.ESLint(), ".", []), {
    failure: true,
  });
  const linter = new SnippetLinter(
    await openSubject(repository, { id: "local/rule", rule, sourceText: "", examples: [] }),
    "plain",
  );
  return (example) => {
    const { outcome, reports, fixes } = new Trial(linter, example);
    const count = String(reports.length);
    const autofix = fixes.flatMap(({ output, suggestion }) => (suggestion ? [] : output)).join();
    return {
      crash: outcome.state === "crashed" ? "crash" : "",
      autofix,
      "false-positive": count,
      "false-negative": count,
    };
  };
}

const filesOf = (commit: string): string[] =>
  git("diff", "--name-only", "--diff-filter=M", `${commit}^`, commit).split("\n");

function* newestFixes(): Iterable<Fix> {
  for (const line of git("log", "--no-merges", "--format=%H %s").split("\n")) {
    const [fixCommit, subject] = [line.slice(0, 40), line.slice(41)];
    if (!/crash|throw|error|exception|auto-?fix|fixer|fixing|fix output/i.test(subject)) continue;
    if (/^(feat|docs|chore|build|test|refactor|new|breaking)/i.test(subject)) continue;
    const [ruleFile, ...others] = filesOf(fixCommit).filter((file) =>
      /^(lib|src|source)?\/?rules\/[\w-]+\.[jt]s$/.test(file),
    );
    if (ruleFile && others.length === 0) yield { fixCommit, ruleFile };
  }
}

const isGiven = choice.endsWith(".json");
const given = (): Fix[] =>
  (JSON.parse(readFileSync(choice, "utf8")) as Fix[]).filter(({ fixCommit }) =>
    git("rev-list", "--all").includes(fixCommit),
  );
const rows: (string | number)[][] = [];
for (const { fixCommit, ruleFile, kind: stated } of isGiven ? given() : newestFixes()) {
  if (rows.length === Number(choice)) break;
  const roots = [checkOut(`${fixCommit}^`), checkOut(fixCommit)] as const;
  try {
    const [before, after] = [await behaviourAt(roots[0], ruleFile), await behaviourAt(roots[1], ruleFile)];
    const isFixed = (example: Example, kind: string): boolean =>
      Boolean(before(example)[kind]) && before(example)[kind] !== after(example)[kind];
    const cases: Example[] = [];
    for (const file of stated ? [] : filesOf(fixCommit).filter(isTestFile))
      cases.push(...(await new TestLoader(roots[1]).suitesIn(file)).flatMap(({ examples }) => examples));
    // Some plugins keep their cases in data files, which one test file runs.
    if (!stated && cases.length === 0) {
      const tests = new RepositoryTests(
        roots[1],
        git("-C", roots[1], "ls-files").split("\n").filter(isSourceFile),
        [ruleFile],
      );
      cases.push(...(await tests.casesOf({ rule: ruleNameOf(ruleFile), ruleFile })).own);
    }
    const kind =
      stated ?? ["crash", "autofix"].find((each) => cases.some((example) => isFixed(example, each)));
    if (!kind) continue;

    const result = await cli(roots[0], ["refine", "--rule", ruleFile, "--json"]);
    const { findings = [], rules = [] } = result.json() as {
      findings?: RuleFinding[];
      rules?: { cases: number }[];
    };
    const hit = findings.find(
      (each) =>
        (kind === "autofix" ? each.kind.startsWith("fix-") : each.kind === kind) && isFixed(each, kind),
    );
    rows.push([
      fixCommit.slice(0, 8),
      path.basename(ruleFile),
      kind,
      hit?.severity ?? (result.exitCode === 2 ? "failed" : "no"),
      findings.length,
      rules[0]?.cases ?? 0,
    ]);
    const shown = cases.find((example) => isFixed(example, kind));
    console.error(
      JSON.stringify({
        row: rows.at(-1),
        subject: git("log", "-1", "--format=%s", fixCommit),
        test: shown?.code,
        found: hit?.code,
      }),
    );
  } catch (error) {
    console.error(`${fixCommit} could not be loaded: ${String(error).split("\n", 1).join("")}`);
  } finally {
    for (const root of roots) rmSync(path.dirname(root), { recursive: true });
  }
}
rmSync(scratch, { recursive: true });
printTable(["Fix", "Rule", "Kind", "Found", "Findings", "Cases read"], rows);
console.log(
  `\nFound ${rows.filter(([, , , found]) => found === "serious" || found === "minor").length} of ${rows.length}.`,
);
