import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { cli } from "../testing/cli.ts";
import { createRepository } from "../testing/repository.ts";

const repo = createRepository({
  "eslint.config.mjs": "export default [];\n",
  ".github/eslint-factory.json": JSON.stringify({
    actions: { "install-secrets": ["NPM_TOKEN"] },
    engine: { workers: { "eslint-miner": { preset: "codex" }, "eslint-refiner": { preset: "copilot" } } },
  }),
});

beforeAll(async () => {
  for (const command of ["init --check", "adopt", "compile"]) {
    const { exitCode, stderr } = await cli(repo.root, command.split(" "));
    expect(exitCode, stderr).toBe(0);
    if (command.startsWith("init")) repo.commit("Add the factory");
  }
});

// With CI set, a missing linter fails its test instead of skipping it.
test.for([
  ["actionlint", []],
  ["zizmor", ["--offline", ".github/workflows"]],
])("%s passes the compiled workflows, with agents, secrets and graders", async ([linter, args], { skip }) => {
  const { code, exitCode, all } = await execa(linter, args, { cwd: repo.root, all: true, reject: false });
  skip(code === "ENOENT" && !process.env.CI);
  expect(exitCode, all).toBe(0);
});
