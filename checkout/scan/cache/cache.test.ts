import {
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import os from "node:os";
import path from "node:path";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { flatConfig, linesOf, linkInstalled, plainEslint } from "../../../testing/eslint.ts";
import { createRepository, type Files, type TestRepository } from "../../../testing/repository.ts";
import { openRepository } from "../../repository.ts";
import { withScratchCopy } from "../../scratch.ts";
import { scanCommit } from "../scan-commit.ts";
import { scan } from "../scan.ts";
import { FactReader } from "./facts.ts";

const noVar = flatConfig({ rules: { "no-var": "warn" } });
const plugin = (body: string) =>
  `import fs from "node:fs"; import { createRequire } from "node:module";
  export default { rules: { it: { create: (context) => ({ Program(node) {
    const say = (message) => context.report({ node, message: String(message) }); ${body} } }) } } };`;
const fileLocal = (body: string) =>
  plugin(body).replace("it: {", "it: { meta: { docs: { fileLocal: true } },");
const configWith = (from: string) =>
  `import local from "${from}"; export default [{ files: ["a.js"], plugins: { local }, rules: { "local/it": 2 } }];`;

const scanOf = async ({ root }: TestRepository, cacheDir?: string) =>
  scan(await openRepository(root, cacheDir));
const messagesOf = async (repo: TestRepository) =>
  (await scanOf(repo)).diagnostics.map(({ message }) => message);

afterEach(() => vi.unstubAllEnvs());

test("a clone at another path reuses every file but the edited one, and then starts no ESLint", async () => {
  const files = { "eslint.config.mjs": noVar, "a.js": "var a;", "b.js": "var b;", "README.md": "" };
  const [first, second] = [
    createRepository(files),
    createRepository({ ...files, "b.js": "let b;" }, { name: "other" }),
  ];
  const { cacheDir } = await openRepository(first.root);
  await scanOf(first);
  const edited = await scanOf(second, cacheDir);
  expect(edited).toMatchObject({ reused: 2, warnings: 1 });

  const progress = vi.fn();
  second.write({ "README.md": "ESLint never reads this." });
  expect(await scan(await openRepository(second.root, cacheDir), {}, { progress })).toEqual({
    ...edited,
    reused: 3,
  });
  expect(progress).not.toHaveBeenCalled();
});

test("a local rule runs again where what it read changed, or everywhere if it remembers earlier files", async () => {
  const repo = createRepository({
    "eslint.config.mjs": `import reads from "./reads.mjs"; import keeps from "./keeps.mjs"; export default [
      { files: ["reads/*.js"], plugins: { reads }, rules: { "reads/it": 2, "no-var": 1 } },
      { files: ["keeps/*.js"], plugins: { keeps }, rules: { "keeps/it": 2, "no-var": 1 } }];`,
    "reads.mjs": plugin("if (fs.existsSync(context.filename + '.md')) say('documented');"),
    "keeps.mjs": `const seen = new Set();
      ${plugin("const { text } = context.sourceCode; if (seen.has(text)) say('twin'); seen.add(text);")}`,
    ...{ "reads/a.js": "", "reads/b.js": "var b;", "reads/c.js": "var c;" },
    ...{ "keeps/a.js": "let a;", "keeps/b.js": "var b;" },
  });
  await scanOf(repo);
  repo.write({ "reads/b.js.md": "", "keeps/a.js": "var b;" });
  const second = await scanOf(repo);
  expect(linesOf(second)).toEqual(plainEslint(repo.root));
  // Those are reads/c.js and the three modules of the config.
  expect(second).toMatchObject({ reused: 4, errors: 2, warnings: 4 });
});

describe("where ESLint's own cache is stale", () => {
  test("an imported function becomes async, and an unrelated file decides how a union is printed (slow)", async () => {
    const repo = createRepository({
      "eslint.config.mjs": `import ts from "typescript-eslint";
        export default [ts.configs.base, { files: ["**/*.ts"], languageOptions: { parserOptions: { project: "tsconfig.json" } },
          rules: { "@typescript-eslint/no-floating-promises": 2, "@typescript-eslint/restrict-template-expressions": 2 } }];`,
      "tsconfig.json": '{"compilerOptions": {"lib": ["es5"], "types": []}}',
      "a.ts": 'import { save } from "./b";\nsave();',
      "b.ts": "export function save() {}",
      // ESLint comes to this folder before c.ts, though its path sorts after.
      "c/first.ts": 'export declare const early: "y"; `${early}`;',
      "c.ts": "export {};",
    });
    expect((await scanOf(repo)).verdict).toBe("clean");
    repo.write({
      "b.ts": "export async function save() {}",
      "c.ts": 'export declare const late: ("x" | "y")[]; `${late}`;',
    });
    expect(await messagesOf(repo)).toEqual([
      expect.stringContaining("Promises must be awaited"),
      expect.stringContaining('"y" | "x"'),
    ]);
    repo.write({ "c/first.ts": "export {};" });
    expect(await messagesOf(repo)).toContainEqual(expect.stringContaining('"x" | "y"'));
  });

  test("no result is kept after types that are inferred from each other, even without noImplicitAny (slow)", async () => {
    const repo = createRepository({
      "eslint.config.mjs": `import ts from "typescript-eslint";
        export default [{ ignores: ["*.mjs"] }, ts.configs.base, { files: ["*.ts"], languageOptions: { parserOptions: { project: "tsconfig.json" } },
          rules: { "@typescript-eslint/no-floating-promises": 2 } }];`,
      "tsconfig.json": '{"compilerOptions": {"lib": ["es5"], "types": [], "strict": false}}',
      "a.ts": "export const ping = () => pong(); const pong = () => [ping()]; ping();",
      "b.ts": "export const apart = () => 1; apart();",
    });
    await scanOf(repo);
    repo.write({ "c.ts": "export {};" });
    expect(await scanOf(repo)).toMatchObject({ verdict: "clean", reused: 0 });
  });

  test("two projects, each with a union that a rule prints on every run, come to an end (slow)", async () => {
    const project = (name) => ({
      [`${name}/tsconfig.json`]: '{"compilerOptions": {"lib": ["es5"], "types": []}}',
      [`${name}/union.ts`]: 'export declare const value: "x" | "y";',
    });
    const repo = createRepository({
      "local.mjs": `const unknowable = new WeakMap();
        export default { rules: { it: { create: (context) => ({ TSUnionType(node) {
          unknowable.set(node, 1);
          const { program, getTypeAtLocation } = context.sourceCode.parserServices;
          context.report({ node, message: program.getTypeChecker().typeToString(getTypeAtLocation(node)) }); } }) } } };`,
      "eslint.config.mjs": `import ts from "typescript-eslint"; import local from "./local.mjs";
        export default [ts.configs.base, { files: ["**/*.ts"], plugins: { local },
          languageOptions: { parserOptions: { project: ["a/tsconfig.json", "b/tsconfig.json"] } },
          rules: { "@typescript-eslint/no-floating-promises": 2, "local/it": 2 } }];`,
      ...project("a"),
      ...project("b"),
    });
    await scanOf(repo);
    repo.write({ "a/other.ts": "export {};" });
    expect(await messagesOf(repo)).toEqual(['"x" | "y"', '"x" | "y"']);
  });

  test("import rules see a renamed export, a new cycle and a file that now wins resolution", async () => {
    const repo = createRepository({
      "eslint.config.mjs": `import { importX } from "eslint-plugin-import-x";
        export default [{ ignores: ["*.mjs"] }, { plugins: { "import-x": importX },
          rules: { "import-x/named": 2, "import-x/no-cycle": 2, "import-x/no-unresolved": 2, "no-var": 1 } }];`,
      "uses-name.js": 'import { one } from "./all"; var kept;',
      "all.js": 'export * from "./names";',
      "names.js": "export const one = 1;",
      "in-cycle.js": 'import { b } from "./closes-cycle"; export const a = 1;',
      "closes-cycle.js": "export const b = 1;",
      "uses-folder.js": 'import { c } from "./lib";',
      "lib/index.js": "export const c = 1;",
      "uses-gone.js": 'import "./gone";',
      "gone.js": "",
      "uses-body.js": 'import { run } from "./body"; var kept;',
      "body.js": "export function run() {}",
    });
    expect(await scanOf(repo)).toMatchObject({ errors: 0, warnings: 2 });
    repo.write({
      "names.js": "export const two = 1;",
      "closes-cycle.js": 'import { a } from "./in-cycle"; export const b = 1;',
      "lib.js": "export const d = 1;",
      "gone.js": null,
      "body.js": "export function run() { return 1; }",
    });
    const second = await scanOf(repo);
    expect(second.diagnostics.map(({ file, ruleId }) => `${file} ${ruleId}`)).toEqual([
      "closes-cycle.js import-x/no-cycle",
      "in-cycle.js import-x/no-cycle",
      "uses-body.js no-var",
      "uses-folder.js import-x/named",
      "uses-gone.js import-x/no-unresolved",
      "uses-name.js import-x/named",
      "uses-name.js no-var",
    ]);
    // Those are lib/index.js and uses-body.js.
    expect(second.reused).toBe(2);
  });

  test.each([
    [
      "a git-ignored file that a rule reads changes",
      "say(fs.readFileSync('data.txt', 'utf8'))",
      "data.txt",
      "one",
      "two",
    ],
    [
      "a git-ignored file appears",
      "say(fs.existsSync('data.txt') ? 'two' : 'one')",
      "data.txt",
      undefined,
      "",
    ],
    [
      "a git-ignored file appears where require.resolve looks",
      "try { createRequire(context.filename).resolve('./data.txt'); say('two'); } catch { say('one'); }",
      "data.txt",
      undefined,
      "",
    ],
    ["a local rule is edited", "say('one')", "rule.mjs", undefined, plugin("say('two')")],
  ])("%s", async (_, body, file, before, after) => {
    const repo = createRepository({
      "eslint.config.mjs": configWith("./rule.mjs"),
      "rule.mjs": plugin(body),
      "a.js": "",
      ".gitignore": "*.txt",
      ...(before && { [file]: before }),
    });
    expect(await messagesOf(repo)).toEqual([expect.stringContaining("one")]);
    repo.write({ [file]: after });
    expect(await messagesOf(repo)).toEqual([expect.stringContaining("two")]);
  });

  test("a plugin judges every file by what it read for the first", async () => {
    const repo = createRepository({
      "eslint.config.mjs": configWith("./rule.mjs").replace("a.js", "*/*.js"),
      "rule.mjs": fileLocal(
        "say(globalThis.version ??= fs.readFileSync(context.filename.replace(/\\w+.js$/, 'version')))",
      ),
      ...{ "admin/version": "17", "admin/a.js": "", "shop/version": "18", "shop/a.js": "", "shop/b.js": "" },
    });
    await scanOf(repo);
    repo.write({ "shop/a.js": "edited" });
    expect(await scanOf(repo)).toMatchObject({ reused: 3, diagnostics: Array(3).fill({ message: "17" }) });
    repo.write({ "admin/a.js": null });
    expect(await messagesOf(repo)).toEqual(["18", "18"]);
    repo.write({ "admin/b.js": "" });
    expect(await messagesOf(repo)).toEqual(["17", "17", "17"]);
  });

  test("a file-local rule resolves a module that then goes", async () => {
    const repo = createRepository({
      "eslint.config.mjs": configWith("./rule.mjs"),
      "rule.mjs": fileLocal(
        "try { createRequire(context.filename).resolve('./lib'); } catch { say('gone'); }",
      ),
      "a.js": "",
      "lib/index.js": "",
    });
    expect(await messagesOf(repo)).toEqual([]);
    repo.write({ "lib/index.js": null });
    expect(await messagesOf(repo)).toEqual(["gone"]);
  });

  test("Prettier, on a thread, finds its settings above the repository", async () => {
    const repo = createRepository({
      "eslint.config.mjs": configWith("./rule.mjs"),
      "thread.mjs": `import { workerData } from "node:worker_threads"; import { resolveConfig } from "prettier";
        Atomics.store(workerData, 0, (await resolveConfig("a.js"))?.tabWidth ?? 2); Atomics.notify(workerData, 0);`,
      "rule.mjs": `import { Worker } from "node:worker_threads";
        ${plugin(`const workerData = new Int32Array(new SharedArrayBuffer(4)); new Worker("./thread.mjs", { workerData });
          Atomics.wait(workerData, 0, 0, 50000); say(workerData[0]);`)}`,
      "a.js": "",
    });
    expect(await messagesOf(repo)).toEqual(["2"]);
    repo.write({ "../.prettierrc": "tabWidth: 8" });
    expect(await messagesOf(repo)).toEqual(["8"]);
    expect((await scanOf(repo)).reused).toBe(4);
  });

  test("an installed plugin is patched, or its link leads elsewhere", async () => {
    const repo = createRepository(
      { "eslint.config.mjs": configWith("plug"), "a.js": "" },
      { installed: false },
    );
    linkInstalled(repo.root, { eslint: "eslint" });
    const install = (version: string, word: string) => {
      const home = `node_modules/.store/${version}`;
      repo.write({
        [`${home}/package.json`]: '{"name": "plug", "main": "index.mjs"}',
        [`${home}/index.mjs`]: plugin(`say("${word}")`),
      });
      rmSync(path.join(repo.root, "node_modules/plug"), { force: true });
      symlinkSync(`.store/${version}`, path.join(repo.root, "node_modules/plug"));
    };
    for (const [version, word] of [
      ["1", "one"],
      ["1", "two"],
      ["2", "six"],
    ]) {
      install(version, word);
      expect(await messagesOf(repo)).toEqual([word]);
    }
  });

  test("the config reads a variable", async () => {
    const config = 'export default [{ rules: { "no-var": process.env.STRICT ? 2 : 1 } }];';
    const repo = createRepository({ "eslint.config.mjs": config, "a.js": "var a;" });
    expect((await scanOf(repo)).errors).toBe(0);
    vi.stubEnv("STRICT", "1");
    expect((await scanOf(repo)).errors).toBe(1);
  });

  test("a file changes while ESLint runs", async () => {
    const body =
      "const word = fs.readFileSync('data.txt', 'utf8'); say(word); if (word === 'one') fs.writeFileSync('data.txt', 'two');";
    const repo = createRepository({
      "eslint.config.mjs": configWith("./rule.mjs"),
      "rule.mjs": plugin(body),
      "a.js": "",
      "data.txt": "one",
    });
    expect([await messagesOf(repo), await messagesOf(repo)]).toEqual([["one"], ["two"]]);
  });
});

test("after random edits, renames, config and rule changes, the cached scan equals plain ESLint", async () => {
  const source = fc.constantFrom("a.js", "b.js", "lib/c.js", "lib/d.js", "ignored/e.js");
  const code = fc.constantFrom(
    "var x = 1;",
    "let y = x == 1;",
    "var y;\r\nvar z;",
    "// eslint-disable-next-line\nvar x;",
  );
  const lengthRule = (step: number) =>
    `export default { rules: { it: { create: (context) => ({ Program(node) {
      if (context.sourceCode.text.length % ${step} === 0) context.report({ node, message: "step ${step}" }); } }) } } };`;
  const config = fc
    .record({ level: fc.constantFrom(1, 2), ignores: fc.subarray(["lib/d.js", "b.js"]), local: fc.boolean() })
    .map(
      ({ level, ignores, local }) =>
        `import local from "./rule.mjs"; export default [{ ignores: ${JSON.stringify([...ignores, "*.mjs"])} },
        { rules: { "no-var": ${level}, eqeqeq: 2 } }, { files: ["lib/*.js"], plugins: { local }, rules: { "local/it": ${local ? 2 : 0} } }];`,
    );
  const change = fc.oneof(
    fc.tuple(source, code).map(([file, text]): Files => ({ [file]: text })),
    fc.tuple(source, source).map(([from, to]) => ({ from, to })),
    config.map((text): Files => ({ "eslint.config.mjs": text })),
    fc.constantFrom(1, 2, 5).map((step): Files => ({ "rule.mjs": lengthRule(step) })),
    fc
      .constantFrom(noVar, flatConfig({ rules: { eqeqeq: 1 } }))
      .map((text): Files => ({ "lib/eslint.config.mjs": text })),
    fc.nat(2).map((count): Files => ({
      "eslint-suppressions.json": JSON.stringify({ "a.js": { "no-var": { count } } }),
    })),
  );
  const steps = fc.array(fc.tuple(change, fc.boolean()), { minLength: 5, maxLength: 5 });

  const property = fc.asyncProperty(config, steps, async (first, changes) => {
    const sources = Object.fromEntries(
      ["keep.js", "a.js", "b.js", "lib/c.js"].map((file) => [file, "var x = y == 1;"]),
    );
    const repo = createRepository({
      ...sources,
      "eslint.config.mjs": first,
      "rule.mjs": lengthRule(1),
      ".gitignore": "ignored",
    });
    await scanOf(repo);
    for (const [edit, commit] of changes) {
      if (!("from" in edit)) repo.write(edit);
      else if (statSync(path.join(repo.root, edit.from!), { throwIfNoEntry: false })) {
        repo.write({ [edit.from!]: null, [edit.to!]: repo.read(edit.from!) });
      }
      if (commit) repo.commit("Change");
      expect(linesOf(await scanOf(repo))).toEqual(plainEslint(repo.root));
    }
  });
  await fc.assert(property, { seed: 4, numRuns: Number(process.env.PROPERTY_RUNS ?? 1), endOnFailure: true });
}, 3_600_000);

test("the compile cache of an early ESLint 8 is off, since its changing file would end all reuse", async () => {
  const repo = createRepository({
    "eslint.config.mjs": configWith("./local.mjs"),
    "local.mjs": plugin("say(process.env.DISABLE_V8_COMPILE_CACHE)"),
    "a.js": "",
  });
  expect(await messagesOf(repo)).toEqual(["1"]);
});

test("what compiling a TypeScript config leaves in a worker's temporary folder is no input", () => {
  const reader = new FactReader({ root: "/repo", source: "/repo", modules: "/repo/node_modules" }, "/cache");
  const facts = reader.record([
    ["env", "TMPDIR"],
    ["presence", path.join(os.tmpdir(), "jiti/config.mjs")],
    ["presence", "/repo/eslint.config.ts"],
  ]);
  expect(facts).toEqual({ "presence eslint.config.ts": "absent" });
});

test("a damaged entry is a miss, a dead holder's lock is taken over, and idle entries go", async () => {
  const repo = createRepository({ "eslint.config.mjs": noVar, "a.js": "var a;" });
  const fresh = await scanOf(repo);
  const folder = path.join((await openRepository(repo.root)).cacheDir, "scan");
  const [name = ""] = readdirSync(folder);
  truncateSync(path.join(folder, name), 500);
  mkdirSync(path.join(folder, `${name}.lock`));
  writeFileSync(path.join(folder, "idle"), "");
  for (const old of [`${name}.lock`, "idle"]) utimesSync(path.join(folder, old), 1, 1);
  expect(await scanOf(repo)).toEqual(fresh);
  expect(readdirSync(folder)).toEqual([name]);
});

test("workers share one scan of a commit, and copy it again only when something it rests on changed", async () => {
  const repo = createRepository({
    "eslint.config.mjs": configWith("./dist/rule.mjs"),
    "dist/rule.mjs": plugin("say(context.sourceCode.text)"),
    "dist/broken.js": "let (",
    ".gitignore": "dist",
    "a.js": "committed",
  });
  repo.write({ "a.js": "uncommitted" });
  const source = await openRepository(repo.root);
  const head = repo.git("rev-parse", "HEAD");
  let copies = 0;
  const scanHead = () =>
    withScratchCopy(source, head, async (copy) => {
      const result = await scanCommit(source, head, {}, async () => (copies++, copy));
      return [result.verdict, result.diagnostics[0]?.message];
    });

  expect(await Promise.all([scanHead(), scanHead(), scanHead()])).toEqual(
    Array(3).fill(["findings", "committed"]),
  );
  expect([await scanHead(), copies]).toEqual([["findings", "committed"], 1]);
  repo.write({ "dist/rule.mjs": plugin("say('rebuilt')") });
  expect([await scanHead(), copies]).toEqual([["findings", "rebuilt"], 2]);
});
