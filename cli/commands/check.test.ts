import { mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { packageFile } from "../../checkout/package-files.ts";
import type { Diagnostic } from "../../checkout/scan/result.ts";
import { cli } from "../../testing/cli.ts";
import { flatConfig } from "../../testing/eslint.ts";
import { createRepository, openTestRepository } from "../../testing/repository.ts";
import { check } from "../api.ts";

const config = flatConfig({ rules: { "no-var": "warn", eqeqeq: "error" } });
const placesOf = (findings: Diagnostic[]) => findings.map(({ file, line }) => `${file}:${line}`);
const filler = "export const one = 1;\nexport const two = 2;\nexport const three = 3;\n";

test("a branch fails on what it adds to its merge base, and a scan of that base spares linting it again", async () => {
  const repo = createRepository({
    "eslint.config.mjs": config,
    "eslint-suppressions.json": JSON.stringify({ "debt.js": { eqeqeq: { count: 1 } } }),
    ".gitignore": "out",
    "debt.js": "a == b;\n",
    "old name.js": `${filler}var kept = 1;\n`,
    "fixed.js": "var gone;\n",
    "hidden.js": "var quiet;\nvar loud; // eslint-disable-line no-var -- for now\n",
    "broken.js": "let (",
  });
  const base = repo.git("rev-parse", "HEAD");
  await cli(repo.root, ["scan"]);
  repo.git("branch", "work");
  repo.commit("Go on", { "later.js": "var later;" });
  repo.git("checkout", "--quiet", "work");
  repo.commit("Work", { "fixed.js": "let gone;\n", "debt.js": "c.d == 0;\na == b;\n" });
  repo.write({
    "old name.js": null,
    "neu/größe.js": `${filler}var kept = load(2, 3);\n`,
    "hidden.js": "/* eslint-disable no-var */\nvar quiet;\n/* eslint-enable */\nvar loud;\n",
    "a,b.js": "var fresh;",
    "out/built.js": "var built;",
  });
  const status = repo.git("status", "--porcelain");

  const first = await cli(repo.root, ["check", "--json", "--sarif", "../out.sarif"]);
  const result = first.json();
  expect(first.exitCode).toBe(1);
  expect(result).toMatchObject({ base, ref: "main", removed: 1, unknown: [{ file: "broken.js" }] });
  expect(placesOf(result.added)).toEqual(["a,b.js:1", "debt.js:1", "hidden.js:4"]);
  expect(placesOf(result.suppressed)).toEqual(["hidden.js:2"]);
  expect(JSON.parse(repo.read("../out.sarif")).runs[0].results).toHaveLength(3);
  expect(repo.git("status", "--porcelain")).toBe(status);
  expect(await check({ cwd: repo.root, base: "main", cache: false })).toEqual(result);

  repo.write({ "out/built.js": null });
  repo.git("checkout", "--quiet", "--force", "--detach", base);
  repo.git("clean", "--force", "-d");
  await cli(repo.root, ["scan"]);
  repo.write({ "a,b.js": "var fresh;", "fixed.js": "var gone; // eslint-disable-line\n" });
  const text = await cli(repo.root, ["check"], { GITHUB_ACTIONS: "true" });
  expect(text.stderr).toBe("Running ESLint");
  expect(text.stdout.split("\n")).toEqual([
    "::warning file=a%2Cb.js,line=1,endLine=1,col=1,endColumn=11,title=no-var::Unexpected var, use let or const instead.",
    "::notice file=fixed.js,line=1,title=New disable comment::eslint-disable-line",
    "a,b.js:1:1  warning  Unexpected var, use let or const instead.  no-var",
    "",
    "New disable comments:",
    "  fixed.js:1  eslint-disable-line",
    "",
    "Newly suppressed:",
    "  fixed.js:1:1  warning  Unexpected var, use let or const instead.  no-var",
    "",
    "Not linted:",
    expect.stringContaining("broken.js  unknown  Parsing error"),
    "",
    `New findings: 1 finding added, 0 removed and 1 newly suppressed since ${base.slice(0, 7)} (main).`,
  ]);

  repo.write({ "a,b.js": "let (" });
  expect(await check({ cwd: repo.root })).toMatchObject({
    verdict: "failed",
    cause: expect.stringContaining("parse a,b.js:"),
  });
});

test("a finding that the change causes in another file is added, also by a rule that reads git-ignored files", async () => {
  const repo = createRepository({
    "eslint.config.mjs": `import fs from "node:fs";
      const create = (context) => ({ Identifier(node) {
        const banned = ["b.js", "local.txt", "../above.txt"].map((file) => fs.readFileSync(file, "utf8"));
        if (banned.includes(node.name)) context.report({ node, message: "Banned." }); } });
      export default [{ files: ["a.js"], plugins: { local: { rules: { it: { create } } } }, rules: { "local/it": 2 } }];`,
    ".gitignore": "*.txt",
    "a.js": "one;\ntwo;\nthree;\nfour;",
    "b.js": "one",
    "local.txt": "three",
    "../above.txt": "four",
  });
  repo.write({ "b.js": "two" });
  const { added, removed } = await check({ cwd: repo.root });
  expect([placesOf(added), removed]).toEqual([["a.js:2"], 1]);
});

test("a base whose own config no longer loads is linted with today's", async () => {
  const repo = createRepository({
    "eslint.config.mjs": 'import "removed-plugin";',
    "a.js": "var a;",
    "b.js": "var b;\nlet (",
  });
  repo.write({ "eslint.config.mjs": config, "b.js": "var b;\nf(x == y);" });
  const result = await cli(repo.root, ["check", "--json"]);
  expect(placesOf(result.json().added)).toEqual(["b.js:2"]);
  expect(result.stderr).toContain("The base was linted with today's ESLint config");
});

test("a shallow clone is told what to fetch, and that works", async () => {
  const origin = createRepository({
    "eslint.config.mjs": config,
    "a.js": "var a;",
    ".gitignore": "node_modules",
  });
  origin.git("checkout", "--quiet", "-b", "work");
  origin.commit("Work", { "a.js": "var a = 1;" });
  origin.git("checkout", "--quiet", "main");
  origin.commit("Go on");
  const clone = openTestRepository(path.join(origin.root, "../clone"));
  origin.git("clone", "--quiet", "--depth=1", "--branch=work", `file://${origin.root}`, clone.root);
  symlinkSync(packageFile("node_modules"), path.join(clone.root, "node_modules"), "junction");
  const run = () => cli(clone.root, ["check", "--json"], { GITHUB_BASE_REF: "main" });

  expect((await check({ cwd: clone.root })).cause).toContain("no default branch");
  const missing = await run();
  expect([missing.exitCode, missing.json().base, missing.json().added]).toEqual([2, null, []]);
  clone.git("fetch", "--quiet", "--depth=1", "origin", "main:refs/remotes/origin/main");
  expect((await run()).stderr).toContain("git fetch --unshallow origin");
  clone.git(.../`git (.*?)`/.exec(missing.stderr)![1]!.split(" "));
  expect((await run()).exitCode).toBe(0);
  expect((await check({ cwd: clone.root, base: "--nope" })).cause).toContain('no commit named "--nope"');
});

test("the workflow of init has no write token, and its steps fail a pull request's shallow merge commit", async () => {
  const origin = createRepository({
    "eslint.config.mjs": config,
    "a.js": "var a;",
    ".gitignore": "node_modules",
  });
  await cli(origin.root, ["init", "--check"]);
  const text = origin.read(".github/workflows/eslint-factory-check.yml");
  const { on, permissions, jobs } = parse(text);
  expect([on.push.branches, permissions, jobs.check.permissions]).toEqual([
    ["main"],
    {},
    { contents: "read" },
  ]);
  expect(text).not.toMatch(/secrets\.|github\.token/);

  origin.commit("Add the factory");
  origin.git("checkout", "--quiet", "-b", "work");
  origin.commit("Work", { "a.js": "var a;\nvar b;" });
  origin.git("checkout", "--quiet", "-b", "merged", "main");
  origin.git("merge", "--quiet", "--no-ff", "--no-edit", "work");
  const workspace = path.join(origin.root, "../workspace");
  mkdirSync(workspace);
  symlinkSync(origin.root, path.join(workspace, "control"), "junction");
  origin.git("clone", "--quiet", "--depth=2", `file://${origin.root}`, path.join(workspace, "target"));
  symlinkSync(packageFile("node_modules"), path.join(workspace, "target/node_modules"), "junction");
  const steps = (jobs.check.steps as { name: string; run: string }[]).filter(({ name }) =>
    /^(Unpack.*|Check)$/.test(name),
  );
  const env = { RUNNER_TEMP: path.join(workspace, "../temp"), GITHUB_ACTIONS: "true", BASE: "HEAD^" };
  const { exitCode, stdout } = await execa("bash", ["-ec", steps.map(({ run }) => run).join("\n")], {
    cwd: workspace,
    env,
    reject: false,
  });
  expect([exitCode, stdout.match(/^::.*?,line=\d+/gm)]).toEqual([1, ["::warning file=a.js,line=2"]]);
});

test("the only branch is still the base after `fix` has made its own", async () => {
  const repo = createRepository({ "eslint.config.mjs": config, "a.js": "" });
  repo.git("branch", "--move", "develop");
  repo.git("branch", "eslint-factory/fix");
  expect(await check({ cwd: repo.root })).toMatchObject({ ref: "develop", added: [] });
});
