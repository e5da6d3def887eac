import { beforeAll, expect, test } from "vitest";
import { mineRepository } from "../../../testing/mining.ts";
import { createRepository } from "../../../testing/repository.ts";
import { unlintedIn } from "../tree/ignored.ts";
import { LintConfig } from "../tree/lint-config.ts";
import { isSet, mayBeShared } from "./presets.ts";

const several = (folder, text, count = 6) =>
  Object.fromEntries([...Array(count).keys()].map((id) => [`${folder}/user${id}.js`, text]));
const careful =
  "export async function f(all) {\n  await Promise.all(all.map(async (one) => await one));\n}\n";
const test1 = (call) => ({ "a.test.js": `${call}("adds", () => {});\n` });

const files = {
  "eslint.config.js": 'import "eslint-plugin-react-hooks";\nexport default [];',
  ...test1("it.only"),

  ...several("jobs", careful),
  "jobs/refresh.js": "export async function refresh() {\n  try { await load(); } catch {}\n}\n",
  "jobs/background.js":
    'import { refresh } from "./refresh.js";\nexport async function f(all) {\n  try { all.map(async () => { await refresh(); }); } catch {}\n}\n',
  "jobs/off.js": "false && run();\n",
  "jobs/habit.js": "function f() {\n  throw a;\n  return;\n}\n",
  "jobs/slides.js": "Swiper.use(a);\n",
  ...several("node", 'import "node:os";\nimport a from "node:fs";\nimport b from "node:url";\n', 10),
  "node/slip.js": 'import a from "fs";\nimport b from "buffer";\n',
  "package.json": '{ "dependencies": { "buffer": "^6.0.0", "eslint-plugin-react-hooks": "5" } }',
  "jobs/suppressed.js":
    "a.off(b, c);\n// eslint-disable-next-line unicorn/no-invalid-remove-event-listener\na.off(b, () => {});\n",
  "jobs/flag.js": "use(a ?? 0, (b.origin = c.origin || true), d ?? 0 > 1);\n",
  "jobs/later.js": "try { await a(); wait(1).then(tour); } catch {}\n",
  ...several("web", "{ const r = await fetch(a); use(r.ok); }\n", 10),
  "web/health.js": "{ const r = await fetch(a); const body = await r.json(); if (body.ready) use(); }\n",
  "jobs/fine.js": `cases.filter((test) => test.only); zoom.filter((e) => e.button === 0); point.slice(true);
    use(new Error(a, cause && { cause }), undefined !== e.preventDefault);`,
  "jobs/bun.test.js":
    'import "bun:test";\nawait expect(a).rejects.toThrow();\nexpect(b).rejects.toThrow();\n',
  "jobs/option.js": "use(O.map((one) => { use(one); }));\n",
  ...several("quiet", 'import { log } from "./log.js";\nlog();\n'),
  "quiet/log.js": "export function log(text) {\n  if (__DEBUG__) console.log(text);\n}\n",
  "quiet/slip.js": "console.log(1);\n",
  ...several("hooks", 'import { useClient } from "./client.js";\nuseClient();\n', 12),
  "hooks/pool.js": "export const pool = {};\n",
  "hooks/client.js": 'import { pool } from "./pool.js";\nexport const useClient = () => pool.take("main");\n',
  "hooks/start.js": 'import { pool } from "./pool.js";\nuse(pool.take("main"));\n',
  "jobs/built.js": "export function f() {\n  // #ifdef WEB\n  return 1;\n  // #endif\n  return 2;\n}\n",
  "jobs/sum.js": "use(a ?? 0 + 1);\n",
  "jobs/last.js": "export async function f(started) {\n  Promise.all(started);\n}\n",
  "jobs/sync.js":
    "export function f(all) {\n  all.forEach(async (one) => { await remove(one); });\n  return true;\n}\n",
  "jobs/sync-caught.js":
    "export function f(all) {\n  all.forEach(async (one) => { try { await remove(one); } catch {} });\n}\n",

  ...several("app/server", 'import { logger } from "./logger.js";\nlogger.info(1);\n'),
  "app/server/logger.js": "export const logger = {};\n",
  "app/server/slip.js": "console.error(1);\n",
  "app/server/exit.js": "console.error(1);\nprocess.exit(1);\n",
  "app/server/report.js": "console.log(chalk.red(1));\n",
  "app/middleware.js": "console.error(1);\n",

  ...several("state", 'import { save } from "./store.js";\nsave();\n'),
  "state/store.js": 'import Store from "store";\nexport const save = () => new Store();\n',
  "state/cache.js": 'import Store from "store";\nnew Store();\n',

  ...several("prefs", 'import { get } from "./storage.js";\nget("a");\n'),
  "prefs/storage.js": "export const get = (key) => localStorage.getItem(PREFIX + key);\n",
  "prefs/theme.js": 'localStorage.getItem("theme");\n',

  ...several("disk", 'import { read } from "./fs.js";\nread();\n'),
  "disk/fs.js": 'import fs from "fs-extra";\nexport const read = () => fs.readFile();\n',
  "disk/move.js": 'import fs from "fs-extra";\nfs.rename();\n',

  ...several("db", 'import { a } from "./a.js";\n'.repeat(20)),
  "db/index.ts": 'export type Row = {};\nexport const db = {};\nexport { a } from "./a.js";\n',
  "db/queries/own.js": 'import { db } from "..";\n',
  "db/queries/typed.ts": 'import { Row } from "..";\n',
  "db/queries/only-types.ts": 'import type { A } from "..";\n',
  "db/queries/passed-on.ts": 'import { a } from "..";\n',
};

let mining;
beforeAll(async () => {
  const repository = createRepository(files);
  for (const call of ["it", "it.only", "it"]) repository.commit("Work", test1(call));
  mining = await mineRepository(repository.root);
});

test("only the places where the advice holds are reported", () => {
  expect(
    Object.fromEntries(
      mining.rules.map(({ name, violations }) => [name, violations.map(({ file }) => file)]),
    ),
  ).toEqual({
    "no-async-for-each": ["jobs/sync.js"],
    "no-console": ["app/server/slip.js"],
    "no-index-import": ["db/queries/passed-on.ts"],
    "no-focused-tests": [],
    "group-the-fallback": ["jobs/sum.js"],
    "prefer-node-protocol": ["node/slip.js"],
  });
});

test("no replacement is shown that suits only some places", () => {
  const shown = mining.rules.filter(({ showsBugs }) => showsBugs).map(({ name, after }) => [name, after]);
  expect(Object.fromEntries(shown)).toEqual({ "no-async-for-each": "", "group-the-fallback": "" });
});

test("harmless promises, and a wrapper that cannot stand in, are near misses", () => {
  const filtersOf = (pattern) =>
    mining.nearMisses.filter(({ before }) => pattern.test(before)).map(({ filter }) => filter);
  const harmless = "nothing relies on the work, or on catching its failure";
  expect(filtersOf(/\.map\(async|Promise\.all/)).toEqual([harmless, harmless]);
  const lacking = "the wrapper does not offer what these places use";
  expect(filtersOf(/'store'|localStorage/)).toEqual([lacking, lacking]);
});

test.each([
  [{}, false],
  [{ ".github/workflows/a.yml": "run: docker build ." }, true],
  [{ ".github/workflows/a.yml": "run: npm run check" }, false],
  [{ ".github/workflows/a.yml": "run: docker build .", ".husky/pre-commit": "npx lint-staged" }, false],
])("with the automation %j, whether lint is never run is %s", (automation, expected) => {
  const manifest = ["package.json", '{ "scripts": { "check": "eslint ." } }'];
  expect(new LintConfig(new Map([manifest, ...Object.entries(automation)])).isNeverRun).toBe(expected);
});

test("`console.log` is banned in the folders that the team keeps clear of it", async () => {
  const repository = createRepository({
    ...several("src", "console.debug(1);\n", 10),
    "src/a.js": "console.log(1);\nrun();\nconsole.log(2);\n",
    "server/a.js": "console.log(1);\n",
  });
  repository.commit("Remove a log", { "src/a.js": "run();\nconsole.log(2);\n" });
  repository.commit("Drop debug output", { "src/a.js": "run();\n" });
  expect((await mineRepository(repository.root)).rules).toMatchObject([
    {
      form: { rules: { "no-console": [{ allow: ["debug", "error", "warn"] }] } },
      scope: { files: ["src/**/*.js"] },
    },
  ]);
});

test.each([
  ['extends: ["eslint:recommended"]', "no-prototype-builtins", true],
  ['extends: ["plugin:vitest/recommended"]', "valid-expect", true],
  ["tseslint.configs.recommendedTypeChecked", "no-floating-promises", true],
  ["tseslint.configs.recommended", "no-floating-promises", false],
  ["tseslint.configs.recommended", "no-dupe-keys", false],
  ['import js from "@eslint/js"; js.configs.recommended', "no-dupe-keys", true],
  [
    'import js from "@eslint/js"; ({ recommendedConfig: js.configs.recommended, allConfig: js.configs.all })',
    "no-dupe-keys",
    false,
  ],
  ['extends: ["@acme"]', "no-dupe-keys", true],
  ['alias: ["@assets"]', "no-dupe-keys", false],
])("whether %s sets %s is %s", (text, rule, expected) => {
  expect(isSet(rule, new LintConfig(new Map([[".eslintrc.js", text]])))).toBe(expected);
});

test("a package without ESLint gets no rule, unless no package has it", () => {
  const sources = ["web/a.js", "server/a.js"];
  expect(sources.filter(unlintedIn(new Map([["web/.eslintrc", ""]])))).toEqual(["server/a.js"]);
  expect(sources.filter(unlintedIn(new Map()))).toEqual([]);
});

test("a shared config may have any of ESLint's recommended rules", () => {
  const withConfig = (name) =>
    new LintConfig(new Map([["package.json", `{ "devDependencies": { "eslint-config-${name}": "1" } }`]]));
  expect(["acme", "prettier"].map((name) => isSet("no-dupe-keys", withConfig(name)))).toEqual([true, false]);
  const mayHave = (id) => ["acme", "airbnb-base"].map((name) => mayBeShared({ id }, withConfig(name)));
  expect([mayHave("no-self-compare"), mayHave("no-constant-binary-expression")]).toEqual([
    [true, true],
    [true, false],
  ]);
});

test("a logger that is handed to its users is not advised elsewhere", async () => {
  const { root } = createRepository({
    ...several("src", 'import Log from "./log.js";\nexport const f = (log = new Log()) => log.info();\n'),
    "src/log.js": "export default class Log {}\n",
    "src/boot.js": "console.warn(1);\n",
  });
  expect(await mineRepository(root)).toMatchObject({
    rules: [],
    nearMisses: [{ filter: "the logger is handed to its users, so other places may have none" }],
  });
});

test("Jasmine's tests are focused with fit, and have no .only", async () => {
  const { root } = createRepository({
    "package.json": '{ "devDependencies": { "eslint": "8", "jasmine-core": "5" } }',
    ".eslintrc": "{}",
    ...Object.fromEntries([...Array(10).keys()].map((id) => [`${id}.spec.js`, 'it("a", () => fit(box));\n'])),
    "b.spec.js": 'fdescribe("b", f);\n',
  });
  expect((await mineRepository(root)).rules).toMatchObject([
    { before: "fit($$args)", violations: [{ file: "b.spec.js", line: 1 }] },
  ]);
});

test("commits that took out fit, or a whole focused test, are no evidence for a rule against .only", async () => {
  const repository = createRepository({ "package.json": '{ "eslint": "8" }', ...test1("fit") });
  repository.commit("Run all tests", test1("it"));
  repository.commit("Add", { "b.test.js": 'it.only("b", f);\nconst run = only ? it.only : it;\n' });
  repository.commit("Replace", { "b.test.js": "const run = it;\n" });
  expect((await mineRepository(repository.root)).rules).toEqual([]);
  repository.commit("Focus", test1("it.only"));
  repository.commit("Run all tests again", test1("it"));
  expect((await mineRepository(repository.root)).rules).toMatchObject([{ name: "no-focused-tests" }]);
});

test("a minor rule is listed only where there is no other", async () => {
  const tests = Object.fromEntries([...Array(10).keys()].map((id) => [`${id}.test.js`, 'it("a", f);\n']));
  const namesWith = async (more, config = ".eslintrc") => {
    const { root } = createRepository({
      ...tests,
      "package.json": '{ "eslint": "8" }',
      [config]: "{}",
      ...more,
    });
    return (await mineRepository(root)).rules.map(({ name }) => name);
  };
  expect(await namesWith({})).toEqual(["no-focused-tests"]);
  expect(await namesWith({ "a.js": "a = a.trim();\nb.trim();\n" })).toEqual(["use-string-result"]);
  expect(await namesWith({ "package.json": '{ "devDependencies": { "vitest": "3" } }' })).toEqual([]);
  expect(await namesWith({}, "example/.eslintrc")).toEqual([]);
});

test.each([
  ["config/eslint.json", true],
  ["tools/eslint-config/base.js", true],
  ["eslint-suppressions.json", false],
  [".github/workflows/eslint.yml", false],
])("whether %s is read as a config is %s", (file, expected) => {
  expect(new LintConfig(new Map([[file, '{ "no-eval": 2 }']])).sets("no-eval")).toBe(expected);
});

test.each([
  ["name.trim();", ["use-string-result"]],
  ["class Cache { set() { this.trim(); } }", []],
  ["class Cache { trim() {} }\ncache.trim();", []],
  ["const cache = { trim: () => {} };\ncache.trim();", []],
  ["use(a.id !== a.id);", ["no-self-compare"]],
  ["use(a === b || (a !== a && b !== b));", []],
  ['use(a === "on" ?? true);', ["no-constant-binary-expression"]],
  ['use(a === "on" ?? false);', []],
  ["use(load() ?? 0, (a.id = true) && a);", []],
  ["use(Number(a) ?? 0);", ["no-constant-binary-expression"]],
  ["use(a === []);", ["no-constant-binary-expression"]],
  ["use(typeof a === undefined);", ["no-constant-binary-expression"]],
])("in %j, the rules that show bugs are %j", async (code, names) => {
  const repository = createRepository({ "a.js": code, "b.js": "const b = a.trim(), c = b.trim();\n" });
  const { rules } = await mineRepository(repository.root);
  expect(rules.filter(({ showsBugs }) => showsBugs).map(({ name }) => name)).toEqual(names);
});

test.each([
  ["<b />", false],
  ["<input />", true],
  ["<b>{React.useState(0)[0]}</b>", true],
])("whether a nested component that renders %s is a likely bug is %s", async (body, expected) => {
  const { root } = createRepository({
    "package.json": '{ "devDependencies": { "eslint": "8", "eslint-plugin-react": "7" } }',
    ".eslintrc": '{ "plugins": ["react"] }',
    "a.jsx": `export function Outer() {\n  const Inner = () => ${body};\n  return <Inner />;\n}\n`,
  });
  expect((await mineRepository(root)).rules.some(({ showsBugs }) => showsBugs)).toBe(expected);
});
