import { describe, expect, test } from "vitest";
import { flatConfig, linesOf, linkInstalled, plainEslint } from "../../testing/eslint.ts";
import { createRepository, type Files } from "../../testing/repository.ts";
import { openRepository } from "../repository.ts";
import { ruleOf, rulesFor } from "./result.ts";
import { checkLintable } from "./roots.ts";
import { scan } from "./scan.ts";

const config = flatConfig({ rules: { "no-var": "error", eqeqeq: "error" } });
const legacyConfig = '{ "root": true, "rules": { "no-var": 2 }, "ignorePatterns": ["vendor"] }';
const script = (lint: string) => JSON.stringify({ scripts: { lint } });

async function open(files: Files, eslint = "eslint") {
  const repo = createRepository(files, { installed: false });
  linkInstalled(repo.root, { eslint });
  return { repo, repository: await openRepository(repo.root) };
}

describe("the lint script", () => {
  test("names the suppressions file, and a cached scan follows its changes and its globs", async () => {
    const { repo, repository } = await open({
      "package.json": script("eslint src/*.js gone --suppressions-location quality/known.json"),
      "eslint.config.mjs": config,
      "quality/known.json": JSON.stringify({ "src/a.js": { "no-var": { count: 1 } } }),
      "src/a.js": "var a;",
      "lib/b.js": "var b;",
    });
    expect(await scan(repository)).toMatchObject({ verdict: "clean", suppressed: 1 });
    repo.write({ "src/new.js": "var c;" });
    expect(await scan(repository)).toMatchObject({ diagnostics: [{ file: "src/new.js" }], reused: 1 });
    repo.write({
      "package.json": script("eslint lib --suppressions-location quality/"),
      "quality/suppressions_1a2b": JSON.stringify({ "lib/b.js": { "no-var": { count: 1 } } }),
    });
    expect(await scan(repository)).toMatchObject({
      suppressedDiagnostics: [{ file: "lib/b.js" }],
      scope: 'Linted `lib`, from the "lint" script of package.json.',
    });
  });

  test("may run ESLint twice in one folder, and chosen files get what the whole scan gave them", async () => {
    const files = ["src/both.js", "src/second.es", "src/neither.ts", ".hidden/a.js", "outside.js"];
    const { repository } = await open(
      {
        ...Object.fromEntries(files.map((file) => [file, "var a = b == 1;"])),
        ".eslintrc.js": "module.exports = { root: true, rules: { [process.env.RULE]: 2 } };",
        "package.json": script("RULE=no-var eslint src .hidden && RULE=eqeqeq eslint src --ext .js,.es"),
      },
      "eslint8",
    );
    const whole = await scan(repository);
    expect(whole.diagnostics.map(({ file, ruleId }) => `${file} ${ruleId}`)).toEqual([
      ".hidden/a.js no-var",
      "src/both.js no-var",
      "src/both.js eqeqeq",
      "src/second.es eqeqeq",
    ]);
    const { diagnostics, linted } = whole;
    expect(await scan(repository, {}, { files })).toEqual(expect.objectContaining({ diagnostics, linted }));
    expect(await scan(repository, {}, { files: ["outside.js"], beyondScope: true })).toMatchObject({
      errors: 1,
    });
  });

  test("may lint a package from the top and from within", async () => {
    const files = ["top.js", "app/src/a.js", "app/src/skipped.js", "app/other.js"];
    const { repository } = await open(
      {
        ...Object.fromEntries(files.map((file) => [file, "var a = b == 1;"])),
        "package.json": script("eslint . && cd app && eslint src"),
        "eslint.config.mjs": flatConfig({ rules: { "no-var": 2 } }),
        "app/eslint.config.mjs": flatConfig({ ignores: ["src/skipped.js"] }, { rules: { eqeqeq: 2 } }),
      },
      "eslint9",
    );
    const { diagnostics } = await scan(repository);
    expect(diagnostics.map(({ ruleId }) => ruleId)).toEqual(["no-var", "eqeqeq", "no-var", "no-var"]);
    expect((await scan(repository, {}, { files })).diagnostics).toEqual(diagnostics);
  });
});

describe("without a lint script", () => {
  const sources = {
    "a.js": "",
    "src/b.ts": "",
    "src/c.vue": "",
    "src/d.tsx": "",
    "vendor/e.ts": "",
    "f.d.ts": "",
  };
  const flat = { "eslint.config.js": 'module.exports = [{ ignores: ["vendor/**"] }];' };

  test.each([
    ["eslint8", { ".eslintrc.json": legacyConfig }, "3 of 4"],
    ["eslint8", flat, "3 of 5"],
    ["eslint", flat, "3 of 5"],
  ])("a scan that leaves out most source is not clean: %s, %j", async (eslint, files, share) => {
    const { repository } = await open({ ...sources, ...files }, eslint);
    expect(await scan(repository)).toMatchObject({
      verdict: "failed",
      failures: [{ code: "source_left_out" }],
      cause: expect.stringContaining(`leaves out ${share} source files, such as src/b.ts`),
    });
  });

  test("source outside every configured package is left out too", async () => {
    const { repository } = await open({
      ...sources,
      "web/package.json": "{}",
      "web/eslint.config.mjs": config,
    });
    expect((await scan(repository)).cause).toContain(
      "Linted `web`, because there is no lint script. That leaves out 5 of 6",
    );
  });

  test("source that is ignored by its extension is not left out", async () => {
    const { repository } = await open({
      ...sources,
      "eslint.config.mjs": flatConfig({ ignores: ["**/*.ts"] }),
    });
    expect(await scan(repository)).toMatchObject({ verdict: "clean" });
  });

  test.each([
    ["Biome", { "biome.json": "{}" }],
    ["oxlint", { "package.json": '{ "devDependencies": { "oxlint": "1" } }' }],
  ])("a repository that uses %s is told so", async (name, files) => {
    await expect(checkLintable(createRepository(files, { installed: false }))).rejects.toThrow(name);
  });
});

describe("what ESLint marks as fatal", () => {
  const withProcessors = `export default [
    { rules: { eqeqeq: "error" } },
    { files: ["*.md"], processor: {
      preprocess: (text) => text.split("---").map((text) => ({ text, filename: "block.js" })),
      postprocess: (lists) => lists.flat() } },
    { files: ["*.vue"], processor: {
      preprocess: (text) => [text, { text: "a == 1", filename: "block.js" }],
      postprocess: (lists) => lists.flat() } },
  ];`;

  test.each(["eslint9", "eslint"])("is a finding unless the file itself is broken: %s", async (eslint) => {
    const { repo, repository } = await open(
      {
        "eslint.config.mjs": withProcessors,
        "env.js": "/* eslint-env node */\na == 1;",
        "prose.js": "/* eslint is our linter: it is [good */\na == 1;",
        "guide.md": "retries: 3,\ndelay: 10,---code == 200;",
        "only-fragment.md": "---retries: 3,\ndelay: 10,",
      },
      eslint,
    );
    const result = await scan(repository);
    expect(result).toMatchObject({ verdict: "findings", unknown: [] });
    expect(linesOf(result)).toEqual(plainEslint(repo.root));

    repo.write({ "broken.vue": "let (", "broken.js": "let (" });
    expect(await scan(repository)).toMatchObject({
      verdict: "failed",
      errors: result.errors,
      unknown: [{ file: "broken.js" }, { file: "broken.vue" }],
    });
  });
});

test("an ESLint before version 8 is named as the cause", async () => {
  const repo = createRepository({ ".eslintrc.json": legacyConfig }, { installed: false });
  repo.write({ "node_modules/eslint/package.json": '{ "version": "7.32.0" }' });
  const { cause } = await scan(await openRepository(repo.root));
  expect(cause).toBe("ESLint 7.32.0 is too old.\nUpgrade to version 8 or later.");
});

test("a rule that ESLint cannot find is a problem of the config", async () => {
  const { repo, repository } = await open(
    {
      ".eslintrc.json": '{ "root": true, "rules": { "no-such-rule": 2 } }',
      "a.js": "// eslint-disable-next-line absent/rule\na();",
    },
    "eslint8",
  );
  const result = await scan(repository);
  expect(result.errors).toBe(plainEslint(repo.root).length);
  expect(result.diagnostics.map((one) => [one.ruleId, ruleOf(one), one.missingRule]).sort()).toEqual([
    [null, "eslint-config", "absent/rule"],
    [null, "eslint-config", "no-such-rule"],
  ]);
  expect(rulesFor(result, "a.js")).not.toHaveProperty("no-such-rule");
});
