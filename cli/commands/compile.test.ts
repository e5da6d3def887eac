import { existsSync, mkdtempSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { execa } from "execa";
import { beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { packageFile } from "../../checkout/package-files.ts";
import { cli } from "../../testing/cli.ts";
import { createRepository } from "../../testing/repository.ts";

const names = ["eslint-factory-dispatcher", "eslint-miner", "eslint-refiner", "eslint-monster"];
const source = (name) => `.github/workflows/${name}.md`;
const lock = (name) => `.github/workflows/${name}.lock.yml`;
const changed = (result) => result.json().files.filter(({ status }) => status !== "current");
const foreign = {
  [source("triage")]: "---\nengine: other\ntools:\n  work-queue: true\n---\n",
  [lock("triage")]: "name: triage\n",
  [source("README")]: "# About the work-queue\n",
};

describe("after init", () => {
  const repo = createRepository({
    "package.json": '{\n\t"name": "app"\n}\n',
    ".prettierrc": "useTabs: true\ntabWidth: 4\nbracketSpacing: false\nprintWidth: 60\n",
    ".gitignore": "*.tgz\n",
    ".gitattributes": "* text eol=crlf\n",
    ...foreign,
  });
  const run = (...args) => cli(repo.root, [...args, "--json"]);
  const locks = () => names.map((name) => parse(repo.read(lock(name))));
  let first;

  beforeAll(async () => {
    first = await run("init", "--repo", "acme/app");
    repo.commit("Add the factory");
  });

  test("the mode is review, and what is left to do is listed", () => {
    expect(first.json()).toMatchObject({ mode: "review", notices: [] });
    expect(first.json().next_steps.join()).toContain("https://github.com/acme/app/settings/actions");
  });

  test("other tools' files are as they were", () => {
    for (const [file, text] of Object.entries(foreign)) expect(repo.read(file)).toBe(text);
  });

  test("the repository's formatter passes, and its linter finds no new code", async () => {
    const files = changed(first).map(({ file }) => file);
    const prettier = packageFile("node_modules/.bin/prettier");
    const { stdout } = await execa(prettier, ["--list-different", "--ignore-unknown", ...files], {
      cwd: repo.root,
      reject: false,
    });
    expect(stdout).toBe("");
    expect(files.filter((file) => /\.[cm]?[jt]sx?$/.test(file))).toEqual([]);
  });

  test("a clone with other line endings is up to date, even to the vendored build itself", async () => {
    const folder = mkdtempSync(path.join(os.tmpdir(), "clone-"));
    repo.git("clone", "--quiet", ".", path.join(folder, "app"));
    await execa("tar", ["-xzf", "app/.github/eslint-factory/build.tgz"], { cwd: folder });
    const { stdout } = await execa(
      process.execPath,
      ["dist/eslint-factory.js", "-C", "app", "compile", "--check"],
      { cwd: folder },
    );
    expect(stdout).toBe("Everything is up to date.");
  });

  test("every action is pinned, and no script holds an expression", () => {
    for (const step of locks().flatMap(({ jobs }) => Object.values(jobs).flatMap(({ steps }) => steps))) {
      if (step.uses) expect(step.uses).toMatch(/^actions\/[\w-]+@[0-9a-f]{40}$/);
      else expect(step.run).not.toMatch(/\$\{\{|npx/);
    }
  });

  test("only the work job has the code or a cache, and it can only read", () => {
    for (const { jobs, permissions } of locks()) {
      const { work, ...others } = jobs;
      expect(permissions).toEqual({});
      expect(JSON.stringify(others)).not.toMatch(/actions\/cache|npm |"path":"target"/);
      if (!work) continue;
      expect(work.permissions).toEqual({ contents: "read" });
      expect(JSON.stringify(work)).not.toMatch(/secrets\.|github\.token/);
    }
    expect(parse(repo.read(lock("eslint-refiner"))).jobs.settle.permissions).toMatchObject({
      issues: "write",
      "pull-requests": "read",
      actions: "read",
    });
  });

  test("the repository's npm package leaves the build out", async () => {
    repo.write({ "package.json": '{ "name": "app", "version": "1.0.0" }' });
    const { stdout } = await execa("npm", ["pack", "--dry-run", "--json", "--offline"], { cwd: repo.root });
    repo.git("checkout", "package.json");
    expect(stdout).toContain("eslint-miner.lock.yml");
    expect(stdout).not.toContain("build.tgz");
  });

  test("a pin that Dependabot raised is kept, and an older one is stale", async () => {
    const pin = (name, release) =>
      repo.write({
        [lock(name)]: repo
          .read(lock(name))
          .replaceAll(/checkout@.*/g, `checkout@${"a".repeat(40)} # ${release}`),
      });
    pin("eslint-miner", "v70.0.0");
    pin("eslint-monster", "v4.0.0");
    expect(changed(await run("compile"))).toEqual([{ file: lock("eslint-monster"), status: "updated" }]);
    repo.git("checkout", ".github");
  });

  test("an edit makes its lock stale, and a second init keeps it", async () => {
    const edited = repo.read(source("eslint-refiner")).replace("max: 3", "max: 2");
    repo.write({ [source("eslint-refiner")]: edited });
    const check = await run("compile", "--check");
    expect([check.exitCode, changed(check)]).toEqual([
      1,
      [{ file: lock("eslint-refiner"), status: "stale" }],
    ]);
    expect(repo.git("diff", "--name-only")).toBe(source("eslint-refiner"));

    expect(changed(await run("init"))).toEqual([{ file: lock("eslint-refiner"), status: "updated" }]);
    expect(repo.read(source("eslint-refiner"))).toBe(edited);
  });

  test("the Policy follows aw.json, a removed worker stays removed, and comments outlive a change of mode", async () => {
    repo.write({
      ".github/workflows/aw.json": '{ "work_queue": { "concurrency": 1 }, "other": 1 }',
      ".github/eslint-factory.json": '{\n  // ours\n  "version": 1\n}\n',
      [source(names[0])]: repo.read(source(names[0])).replace(/eslint-miner,/, ""),
      [source("eslint-miner")]: null,
    });
    expect(changed(await run("init", "--mode", "live"))).toContainEqual({
      file: lock("eslint-miner"),
      status: "removed",
    });
    expect(repo.read(".github/eslint-factory.json")).toMatch(/\/\/ ours.*"mode": "live"/s);
    const step = parse(repo.read(lock(names[0]))).jobs.dispatch.steps.find(({ env }) => env);
    const { concurrency, profiles } = JSON.parse(step.env.ESLINT_FACTORY_POLICY).pools.default;
    expect([concurrency, Object.keys(profiles)]).toEqual([1, ["eslint-refiner", "eslint-monster"]]);
  });
});

test("init says which package manager installs, and which secret that may need", async () => {
  const repo = createRepository({
    "package.json": "{}",
    "eslint.config.mjs": "export default [];\n",
    "pnpm-lock.yaml": "lockfileVersion: '6.0'\n",
    ".npmrc": "//registry.invalid/:_authToken=${NPM_TOKEN}\n",
  });
  const { stdout } = await cli(repo.root, ["init"]);
  expect(stdout).toContain("`pnpm install --frozen-lockfile`, with pnpm 8.");
  expect(stdout).toContain("1. If the install needs NPM_TOKEN");
});

test("sources in gh-aw's form compile, and a dry run writes nothing", async () => {
  const queue = "tools:\n  work-queue:\n    require-assignment: true\n    worker: true\n";
  const repo = createRepository({
    [source(names[0])]:
      `---\non:\n  schedule: daily\n  workflow_dispatch:\ntools:\n  work-queue: true\nsafe-outputs:\n  dispatch-workflow:\n    workflows: [${names.slice(1)}]\n    target-ref: \${{ github.event.repository.default_branch }}\n    max: 3\n  noop:\n---\n`,
    [source("eslint-monster")]:
      `---\non:\n  workflow_dispatch:\n${queue}safe-outputs:\n  create-issue:\n    expires: 7d\n    labels: [eslint, cookie]\n    max: 3\n  noop:\n---\n`,
    [source("eslint-refiner")]:
      `---\n${queue}    memory:\n      name: persist_eslint_memory\n      path: notes.json\n      target-repo: acme/other\n      base-revision: ${"4b".repeat(20)}\n      branch-prefix: memory/notes\n      schema: {type: object}\n---\n`,
  });
  const result = await cli(repo.root, ["compile", ...names, "--dry-run", "--json"]);
  expect(result.exitCode, result.stderr).toBe(0);
  expect(changed(result)).toEqual(
    expect.arrayContaining(names.map((name) => ({ file: lock(name), status: "missing" }))),
  );
  expect(result.json().notices).toEqual([
    expect.stringContaining("no effect"),
    expect.stringContaining("built-in source"),
  ]);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test.each([
  ["name_taken", ["init"], { [lock("eslint-monster")]: "name: theirs\n" }],
  ["bad_workflow", ["init"], { [source("eslint-miner")]: "---\ntools: [\n---\n" }],
  ["bad_repository", ["init", "--repo", "app"], {}],
  ["no_workflows", ["compile"], foreign],
])("%s is refused, and nothing is written", async (code, args, files) => {
  const repo = createRepository(files);
  const result = await cli(repo.root, [...args, "--json"]);
  expect([result.exitCode, result.json().error.code]).toEqual([2, code]);
  expect(existsSync(path.join(repo.root, ".github/eslint-factory.json"))).toBe(false);
  expect(repo.git("status", "--porcelain")).toBe("");
});
