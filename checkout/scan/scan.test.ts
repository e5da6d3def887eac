import { existsSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { describe, expect, test, vi } from "vitest";
import { flatConfig, linesOf, linkInstalled, plainEslint } from "../../testing/eslint.ts";
import { createRepository, type Files } from "../../testing/repository.ts";
import { packageFile } from "../package-files.ts";
import { openRepository } from "../repository.ts";
import { applyFixes } from "./fix.ts";
import { rulesFor } from "./result.ts";
import { checkLintable, lintRoots } from "./roots.ts";
import { scan } from "./scan.ts";
import { lowerSuppressions } from "./suppressions.ts";

const config = flatConfig({ rules: { "no-var": "warn", eqeqeq: "error" } });
const localRule = (body: string) =>
  `export default [{ plugins: { local: { rules: { it: { create: (context) => ({ Program(node) { ${body} } }) } } } },
    rules: { "local/it": "error", "no-var": "warn" } }];`;

async function open(files: Files, options?: { installed?: boolean; name?: string }) {
  const repo = createRepository(files, options);
  return { repo, repository: await openRepository(repo.root) };
}

describe("verdicts", () => {
  test("warnings are findings, and suppressed ones are counted apart", async () => {
    const { repo, repository } = await open(
      {
        "eslint.config.mjs": config,
        "src/naïve 'ß' [1].js":
          "\uFEFFvar a;\r\n// eslint-disable-next-line eqeqeq -- on purpose\r\na == 1;\r\n",
        "src/old.js": "a == 1;\n",
        "src/over.js": "a == 1;\na == 2;\n",
        "src/off.js": "/* eslint no-var: off */\nvar b;\n",
        "eslint-suppressions.json": JSON.stringify({
          "src/old.js": { eqeqeq: { count: 1 } },
          "src/over.js": { eqeqeq: { count: 1 } },
        }),
        ".eslintcache": "mine",
      },
      { name: "my répo" },
    );
    const result = await scan(repository);
    expect(repo.git("status", "--porcelain")).toBe("");
    expect(linesOf(result)).toEqual(plainEslint(repo.root));
    expect(result).toMatchObject({ verdict: "findings", errors: 2, warnings: 1, suppressed: 2 });
    expect(result.suppressedDiagnostics.map(({ suppression }) => suppression)).toEqual([
      { kind: "directive", justification: "on purpose", isDecision: true },
      { kind: "file" },
    ]);
    expect(result.rules["no-var"]).toMatchObject({ fixable: true, url: expect.stringContaining("no-var") });
    expect(rulesFor(result, "src/off.js")).toHaveProperty("eqeqeq");
    expect(rulesFor(result, "src/off.js")).not.toHaveProperty("no-var");
    expect(rulesFor(result, "src/absent.js")).toBeUndefined();
  });

  test("a crash or a parse error fails the scan, and the other files still report", async () => {
    const { repository } = await open({
      "eslint.config.mjs": localRule(`if (context.filename.endsWith("b.js")) throw new Error("boom");`),
      "a.js": "let (",
      "b.js": "var b;",
      "c.js": "var c;",
    });
    const result = await scan(repository);
    expect(result).toMatchObject({ verdict: "failed", errors: 0, warnings: 1 });
    expect(result.unknown.map(({ file, reason }) => `${file} ${reason}`)).toEqual([
      "a.js unparsed",
      "b.js crashed",
    ]);
    expect(result.cause).toMatch(/could not parse a\.js[^]*crashed on b\.js: boom[^]*local\/it/);
    expect(result.cause).not.toContain(repository.root);
  });

  test.each([
    ["valid-jsdoc", /"valid-jsdoc", which ESLint does not have.*\nRemove it from the ESLint config/],
    ["no-empty-class", /"no-empty-class", which ESLint.*\nReplace it with "no-empty-character-class"/],
    ["loaded/gone", /"loaded\/gone", which its plugin does not have.*\nRemove it/],
    ["absent/rule", /"absent\/rule" for files that do not load the plugin "absent".\nAdd "absent"/],
  ])("names the cause and the remedy when the config turns on %s", async (rule, cause) => {
    const block = { plugins: { loaded: { rules: {} } }, rules: { [rule]: 2 } };
    const { repository } = await open({ "eslint.config.mjs": flatConfig(block), "a.js": "var a;" });
    expect(await scan(repository, {})).toMatchObject({
      verdict: "failed",
      cause: expect.stringMatching(cause),
    });
  });

  test("names the file that needs a missing module, and not all that led there", async () => {
    const { repository } = await open({
      "eslint.config.cjs": 'require("./shared.cjs");',
      "shared.cjs": 'require("absent");',
    });
    expect((await scan(repository, {})).cause).toMatch(/module 'absent', required by shared\.cjs\.\nInstall/);
  });

  test.each([
    ["missing_module", { "eslint.config.mjs": 'import "eslint-plugin-absent";' }, {}],
    ["no_files", { "eslint.config.mjs": flatConfig({ ignores: ["**"] }) }, {}],
    [
      "no_files",
      { "eslint.config.mjs": config },
      { patterns: ["lib"], flags: ["--no-error-on-unmatched-pattern"] },
    ],
    ["eslint_failed", { "eslint.config.mjs": localRule("process.exit(0);") }, {}],
    ["timeout", { "eslint.config.mjs": localRule("for (;;);") }, { "timeout-seconds": 0.3 }],
    [
      "out_of_memory",
      { "eslint.config.mjs": localRule("for (const all = []; ; ) all.push(Array(1e5).fill(1));") },
      { "heap-mb": 48 },
    ],
    ["bad_suppressions", { "eslint.config.mjs": config, "eslint-suppressions.json": "<<<<<<<" }, {}],
    ["bad_settings", { "eslint.config.mjs": config }, { flags: ["--fix"] }],
    ["bad_settings", { "eslint.config.mjs": config }, { roots: [{ directory: "../elsewhere" }] }],
  ])("fails with %s", async (code, files, settings) => {
    const { repository } = await open({ ...files, "a.js": "var a;" });
    expect(await scan(repository, settings)).toMatchObject({ verdict: "failed", failures: [{ code }] });
  });

  test("ESLint sees no credentials", async () => {
    vi.stubEnv("GITHUB_TOKEN", "made-up");
    const { repository } = await open({
      "eslint.config.mjs": localRule(
        "context.report({ node, message: `token: ${process.env.GITHUB_TOKEN}` });",
      ),
    });
    expect((await scan(repository)).diagnostics[0]?.message).toBe("token: undefined");
    vi.unstubAllEnvs();
  });

  test.each([
    ["no_eslint", { "eslint.config.mjs": config }, false],
    ["not_installed", { "package.json": '{"devDependencies": {"eslint": "9"}}' }, false],
    ["no_config", { "a.js": "" }, true],
  ])("the preflight says %s", async (code, files, installed) => {
    const { repository } = await open(files, { installed });
    await expect(checkLintable(repository)).rejects.toMatchObject({ code });
    expect(existsSync(repository.stateDir)).toBe(false);
  });
});

describe("the repository's own ESLint", () => {
  const legacy = {
    ".eslintrc.yml": "root: true\nrules: {no-var: 1, eqeqeq: 2}",
    ".eslintignore": "skipped.js",
  };
  const flat = {
    "eslint.config.js": 'module.exports = [{ignores: ["skipped.js"]}, {rules: {"no-var": 1, eqeqeq: 2}}];',
  };

  test.each([
    ["8", "legacy", legacy, ["--ext", ".js,.es"], 3],
    ["8", "flat", flat, [], 2],
    ["9", "legacy", legacy, [], 2],
    ["9", "flat", flat, [], 2],
  ])("version %s with a %s config", async (major, format, files, flags, count) => {
    const sources = { "a.js": "var a;", "b.js": "b == 1;", "c.es": "var c;", "skipped.js": "var s;" };
    const { repo, repository } = await open({ ...files, ...sources }, { installed: false });
    linkInstalled(repo.root, { eslint: `eslint${major}` });
    await scan(repository, { flags });
    repo.write({ "a.js": null, "moved.js": "\nvar a;" });
    const result = await scan(repository, { flags });
    expect(result.roots[0]?.eslintVersion).toMatch(new RegExp(`^${major}\\.`));
    expect(result.diagnostics).toHaveLength(count);
    expect(result.reused).toBe(Object.keys(result.linted).length - 1);
    expect(linesOf(result)).toEqual(
      plainEslint(repo.root, flags, { ESLINT_USE_FLAT_CONFIG: String(format === "flat") }),
    );
  });

  test("under pnpm, a legacy config finds the plugin that only its shared config depends on", async () => {
    const store = "node_modules/.pnpm/eslint@8/node_modules/eslint";
    const { repo, repository } = await open(
      { ".eslintrc.json": '{ "plugins": ["shop"], "rules": { "shop/it": "warn" } }', "a.js": "" },
      { installed: false },
    );
    const eslint = packageFile("node_modules/eslint8");
    repo.write({
      [`${store}/package.json`]: readFileSync(path.join(eslint, "package.json"), "utf8"),
      "node_modules/.pnpm/node_modules/eslint-plugin-shop/index.js":
        'exports.rules = { it: { create: (context) => ({ Program: (node) => context.report(node, "No.") }) } };',
    });
    for (const part of ["bin", "lib"])
      symlinkSync(path.join(eslint, part), path.join(repo.root, store, part));
    symlinkSync(path.join(repo.root, store), path.join(repo.root, "node_modules/eslint"));
    expect((await scan(repository)).diagnostics).toMatchObject([{ file: "a.js", ruleId: "shop/it" }]);
  });

  test("version 9 takes the flat config that -c names, though an old .eslintrc is left", async () => {
    const files = {
      ...legacy,
      "config/lint.mjs": flatConfig({ rules: { "no-debugger": 2 } }),
      "a.js": "var a; debugger;",
    };
    const { repo, repository } = await open(files, { installed: false });
    linkInstalled(repo.root, { eslint: "eslint9" });
    const { diagnostics } = await scan(repository, { flags: ["-c", "config/lint.mjs"] });
    expect(diagnostics.map(({ ruleId }) => ruleId)).toEqual(["no-debugger"]);
  });

  test("a legacy pattern that names a hidden folder lints it, and one rule can be run alone", async () => {
    const { repo, repository } = await open(
      { ...legacy, ".storybook/a.js": "var a = b == 1;" },
      { installed: false },
    );
    linkInstalled(repo.root, { eslint: "eslint8" });
    const result = await scan(repository, { patterns: [".storybook"] }, { onlyRule: "eqeqeq" });
    expect(result).toMatchObject({
      verdict: "findings",
      diagnostics: [{ file: ".storybook/a.js", ruleId: "eqeqeq" }],
    });
  });

  test("without a config at the top, each package is a root with its own suppressions", async () => {
    const { repository } = await open({
      "packages/a/package.json": "{}",
      "packages/a/eslint.config.mjs": config,
      "packages/a/eslint-suppressions.json": '{"a.js": {"eqeqeq": {"count": 1}}}',
      "packages/a/a.js": "var a = b == 1;",
      "packages/b/package.json": "{}",
      "packages/b/eslint.config.mjs": 'throw new Error("broken");',
    });
    const result = await scan(repository);
    expect(result).toMatchObject({
      verdict: "failed",
      suppressed: 1,
      diagnostics: [{ file: "packages/a/a.js" }],
    });
    expect(result.cause).toContain("ESLint in packages/b failed: Error: broken");
  });
});

test("a rule that adds to its default options has the same setting in every file", async () => {
  const { repository } = await open({
    "eslint.config.mjs": `const it = { meta: { schema: false, defaultOptions: [{ names: ["a"] }] },
      create: ({ options }) => (options[0].names.push("b"), {}) };
      export default [{ plugins: { local: { rules: { it } } }, rules: { "local/it": 2 } }, { files: ["b.js"], rules: { semi: 1 } }];`,
    "a.js": "",
    "b.js": "",
  });
  const result = await scan(repository);
  for (const file of ["a.js", "b.js"])
    expect(rulesFor(result, file)["local/it"]).toEqual([2, { names: ["a"] }]);
});

test("fingerprints are unique, and survive line shifts, renames, CRLF and disable comments", async () => {
  const body = "function f(a) {\n  a == 1;\n  a == 1;\n}\nfunction g(a) {\n  a == 1;\n}\n";
  const { repo, repository } = await open({ "eslint.config.mjs": config, "a.js": body, "twin.js": body });
  const before = (await scan(repository)).diagnostics.map(({ fingerprint }) => fingerprint);
  expect(new Set(before).size).toBe(6);
  expect(before.join("")).toMatch(/^[0-9a-f]{96}$/);

  const moved = `// Header\n\n${body}`
    .replace("1;", "1; // eslint-disable-line eqeqeq")
    .replaceAll("\n", "\r\n");
  repo.write({ "a.js": null, "lib/moved.js": moved });
  const after = await scan(repository);
  expect(
    [...after.suppressedDiagnostics, ...after.diagnostics].map(({ fingerprint }) => fingerprint),
  ).toEqual(before);

  repo.write({ "lib/moved.js": body.replaceAll("  a == 1;\n  a == 1;", "") });
  expect((await scan(repository)).diagnostics[0]?.fingerprint).toBe(before[2]);
});

test("one rule's fixes go to the named files, whose suppressions are then pruned", async () => {
  const counts = { "no-var": { count: 1 }, semi: { count: 1 } };
  const { repo, repository } = await open({
    "eslint.config.mjs": flatConfig({ rules: { "no-var": "error", semi: "error" } }),
    "a.js": "\uFEFFvar a = 1\r\n",
    "b.js": "var b = 1\n",
    "eslint-suppressions.json": JSON.stringify({ "a.js": counts, "b.js": counts }, null, 2),
  });
  const files = ["a.js", "gone.js"];
  expect(await applyFixes(repository, {}, { ruleId: "no-var", files })).toEqual({
    fixed: ["a.js"],
    failures: [],
  });
  expect([repo.read("a.js"), repo.read("b.js")]).toEqual(["\uFEFFlet a = 1\r\n", "var b = 1\n"]);
  const [root] = await lintRoots(repository);
  expect(await lowerSuppressions(repository, root, new Map([["a.js", { semi: 1 }]]))).toBe(
    "eslint-suppressions.json",
  );
  expect(JSON.parse(repo.read("eslint-suppressions.json"))).toEqual({
    "a.js": { semi: { count: 1 } },
    "b.js": counts,
  });
  const partial = await scan(repository, {}, { files });
  expect([partial.verdict, Object.keys(partial.linted)]).toEqual(["clean", ["a.js"]]);
  expect(existsSync(path.join(repository.cacheDir, "scan"))).toBe(false);
});
