import { existsSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { openRepository } from "../../../checkout/repository.ts";
import { flatConfig } from "../../../testing/eslint.ts";
import { monsterDays } from "../../../testing/monster.ts";
import { createRepository } from "../../../testing/repository.ts";
import { withChecksCopy } from "./checks-copy.ts";

afterEach(() => vi.unstubAllEnvs());

async function runOnBase(repository, command: string) {
  const announced = [];
  const setup = {
    commit: repository.git("rev-parse", "HEAD"),
    settings: { checks: [command] },
    progress: (message) => announced.push(message),
  };
  return {
    problem: await withChecksCopy(await openRepository(repository.root), setup, async () => {}).catch(String),
    announced,
  };
}

test("without settings, no script and no test of the repository runs", async () => {
  const trace = path.join(mkdtempSync(path.join(os.tmpdir(), "trace-")), "ran");
  const repository = createRepository({
    "eslint.config.mjs": flatConfig({ rules: { "prefer-const": "warn" } }),
    "package.json": JSON.stringify({ scripts: { test: "node reset.cjs", typecheck: "node reset.cjs" } }),
    "reset.cjs": `require("fs").writeFileSync(${JSON.stringify(trace)}, "");`,
    "a.js": "let a = 1;\nexport { a };\n",
  });
  const { intents } = await monsterDays(repository.root).next();
  expect(intents.map(({ type }) => type)).toContain("create_pull_request");
  expect(existsSync(trace)).toBe(false);
});

test("a check runs whole, is announced, and sees the git-ignored files that it expects", async () => {
  const repository = createRepository({ ".gitignore": ".env.test\n" }, { installed: false });
  repository.write({ "../linked.env": "DATABASE=test\n" });
  symlinkSync("../linked.env", path.join(repository.root, ".env.test"));
  const command = 'export MODE=ci && . ./.env.test && test "$MODE $DATABASE" = "ci test"';
  expect(await runOnBase(repository, command)).toEqual({
    problem: undefined,
    announced: expect.arrayContaining([`Running ${command}`]),
  });
});

test("an address that is withheld from a check does not fall back to the one in .env", async () => {
  const repository = createRepository({ ".env": "DATABASE_URL=development\n" }, { installed: false });
  vi.stubEnv("DATABASE_URL", "postgres://user:password@localhost/test");
  const { problem } = await runOnBase(
    repository,
    `node --env-file=.env -p process.env.DATABASE_URL | grep -E "development|password"`,
  );
  expect(problem).toContain("Checks do not get DATABASE_URL from your shell");
});

test("a token that the package manager's settings name is set for a check, but not to its value", async () => {
  const files = { ".yarnrc.yml": 'npmAuthToken: "${NPM_TOKEN}"\nnpmRegistryServer: "${REGISTRY}"\n' };
  vi.stubEnv("NPM_TOKEN", "private");
  vi.stubEnv("REGISTRY", "public");
  const command = 'test "$NPM_TOKEN $REGISTRY" = "withheld-by-eslint-factory public"';
  expect((await runOnBase(createRepository(files, { installed: false }), command)).problem).toBeUndefined();
});

test("a check reaches neither the checkout, nor its packages, nor what they link to", async () => {
  const repository = createRepository({ "a.js": "" }, { installed: false });
  repository.write({ "node_modules/plain/index.js": "mine", "data.json": "mine" });
  const elsewhere = path.join(mkdtempSync(path.join(os.tmpdir(), "store-")), "node_modules/linked");
  mkdirSync(elsewhere, { recursive: true });
  writeFileSync(path.join(elsewhere, "index.js"), "mine");
  symlinkSync(elsewhere, path.join(repository.root, "node_modules/linked"));
  symlinkSync(path.join(repository.root, "data.json"), path.join(repository.root, "link"));
  const head = repository.commit("Add a link");
  vi.stubEnv("GIT_DIR", path.join(repository.root, ".git"));
  vi.stubEnv("DATABASE_FILE", path.join(repository.root, "data.json"));

  const writes = ["node_modules/plain/index.js", "node_modules/linked/index.js"].map(
    (file) => `grep -q mine ${file} && echo theirs > ${file}`,
  );
  const commit = "git -c user.name=a -c user.email=a@example.invalid commit -q --allow-empty -m theirs";
  const { problem } = await runOnBase(
    repository,
    [...writes, 'echo > "$DATABASE_FILE" > link', commit].join(" && "),
  );
  expect(problem).toBeUndefined();
  expect(["node_modules/plain/index.js", "data.json"].map(repository.read)).toEqual(["mine", "mine"]);
  expect(readFileSync(path.join(elsewhere, "index.js"), "utf8")).toBe("mine");
  expect(repository.git("rev-parse", "HEAD")).toBe(head);
});

test("an edit without a proof is taken only if a check passes and is seen to execute it (slow)", async () => {
  const coercing = (name) => `exports.${name} = (x) => {\n  return 'n' + x;\n};\n`;
  const repository = createRepository({
    "eslint.config.mjs": flatConfig({ ignores: ["dist"] }, { rules: { "prefer-template": "warn" } }),
    ".github/eslint-factory.json": JSON.stringify({ monster: { checks: ["node check.cjs"] } }),
    ".gitignore": "dist\n",
    "run.cjs": coercing("run") + coercing("idle"),
    "stale.cjs": coercing("stale"),
    "breaks.cjs": coercing("breaks"),
    "check.cjs": `const assert = require("assert");
      assert.equal(require("./run.cjs").run(1), "n1");
      assert.equal(require("./dist/stale.cjs").stale(1), "n1");
      assert.equal(require("./breaks.cjs").breaks({ valueOf: () => 1 }), "n1");`,
  });
  repository.write({ "dist/stale.cjs": coercing("stale") });
  const { intents } = await monsterDays(repository.root).next();
  const { patch, body } = intents.find(({ type }) => type === "create_pull_request");
  expect(patch.match(/^\+.*/gm)).toEqual(["+++ b/run.cjs", "+  return `n${  x}`;"]);
  expect(body).toContain("| `run.cjs` | 1 | tested | no |");
  expect(body).toContain("| 1 | its fix is not proven, and no check executes it | `run.cjs:5` |");
});
