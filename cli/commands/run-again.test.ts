import { rmSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { cli } from "../../testing/cli.ts";
import { createRepository, onlyMonster } from "../../testing/repository.ts";

describe("a repository whose config needs a missing package", () => {
  const repo = createRepository({
    ".github/workflows/eslint-factory-dispatcher.md": onlyMonster,
    "eslint.config.mjs":
      'if (process.env.BROKEN) await import("absent");\nexport default [{ rules: { "prefer-const": 1 } }];\n',
    "a.js": "let a = 1;\nexport { a };\n",
  });
  const run = (date: string, env = {}) => cli(repo.root, ["run", "--date", date, "--json"], env);
  const json = async (...args: string[]) => (await cli(repo.root, [...args, "--json"])).json();
  const states = async () => (await json("show")).outputs.map(({ state }) => state);

  test("fails the day, and does its work when run again after the remedy, once", async () => {
    expect((await run("2027-03-01", { BROKEN: "1" })).exitCode).toBe(2);
    const retried = await run("2027-03-01");
    expect(retried.exitCode).toBe(0);
    expect(retried.json()).toMatchObject({
      works: [{ state: "verified" }],
      outputs: [{ id: "1" }],
    });
    expect((await run("2027-03-01")).json()).toEqual(retried.json());
  });

  test("has a run on another branch preview the day, and takes no merge there for a merge", async () => {
    const { branch } = await json("apply", "1");
    repo.git("switch", "-c", "try");
    repo.git("merge", branch);
    repo.commit("Add debt", { "b.js": "let b = 1;\nexport { b };\n" });
    const log = (await cli(repo.root, ["queue", "log"])).stdout;
    const { outputs, preview } = (await run("2027-03-02")).json();
    expect([outputs, preview.default_branch]).toEqual([[], "main"]);
    expect(repo.read(preview.page)).toContain("+const b = 1;");
    expect(await states()).toEqual(["open"]);
    expect((await cli(repo.root, ["queue", "log"])).stdout).toBe(log);

    repo.git("switch", "main");
    repo.git("merge", branch);
    expect(await states()).toEqual(["merged"]);
    repo.git("reset", "--hard", "HEAD^");
    expect(await json("reopen", "1")).toMatchObject({ state: "open" });
  });

  test.each([
    ["2072-03-02", {}, /five years away.*\n.*Check the year/],
    ["2027-03-02", { TMPDIR: path.join(repo.root, "absent") }, /does not exist.*\n.*Set TMPDIR/],
  ])("refuses %s with %j at once", async (date, env, message) => {
    expect(await run(date, env)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  });

  test("names a damaged output and its remedy, and lets a person dismiss it", async () => {
    repo.commit("Move on", { "c.js": "" });
    rmSync(path.join(repo.root, ".git/eslint-factory/outputs/1/change.patch"));
    expect(await run("2027-03-02")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("eslint-factory dismiss 1"),
    });
    expect(await json("dismiss", "1")).toMatchObject({ state: "dismissed" });
    repo.write({ ".git/eslint-factory/outputs/1/item.json": '{ "version": 1 }' });
    expect((await cli(repo.root, ["show"])).stderr).toMatch(
      /item\.json cannot be read.*\n.*delete its folder/,
    );
  });
});

test("a disk that fills up during the day ends it at once, with the remedy", async () => {
  const repo = createRepository({
    ".github/workflows/eslint-factory-dispatcher.md": onlyMonster,
    "eslint.config.mjs": 'throw new Error("ENOSPC: no space left on device, write");\n',
  });
  const { exitCode, stdout, stderr } = await cli(repo.root, ["run"]);
  expect([exitCode, stdout]).toEqual([2, expect.stringContaining("Free some space")]);
  expect(stderr).not.toContain("Trying again");
});

test.each(["monster", "refiner"])("a day of the %s alone says once what was linted", async (worker) => {
  const repo = createRepository({
    ".github/workflows/eslint-factory-dispatcher.md": onlyMonster.replace("monster", worker),
    "package.json": '{ "scripts": { "lint": "eslint src" } }',
    "eslint.config.mjs": "export default [{}];\n",
    "src/a.js": "",
  });
  const { stdout } = await cli(repo.root, ["run"]);
  expect(stdout.match(/Linted .*?json/g)).toEqual(['Linted `src`, from the "lint" script of package.json']);
});
