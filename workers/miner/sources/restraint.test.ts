import { beforeAll, expect, test } from "vitest";
import { mineRepository } from "../../../testing/mining.ts";
import { createRepository } from "../../../testing/repository.ts";
import { LintConfig } from "../tree/lint-config.ts";

const several = (folder, text, count = 6) =>
  Object.fromEntries([...Array(count).keys()].map((id) => [`${folder}/user${id}.js`, text]));
const careful =
  "export async function f(all) {\n  await Promise.all(all.map(async (one) => await one));\n}\n";
const test1 = (call) => ({ "a.test.js": `${call}("adds", () => {});\n` });

const files = {
  "eslint.config.js": "export default [];",
  ...test1("it.only"),

  ...several("jobs", careful),
  "jobs/refresh.js": "export async function refresh() {\n  try { await load(); } catch {}\n}\n",
  "jobs/background.js":
    'import { refresh } from "./refresh.js";\nexport async function f(all) {\n  all.map(async () => { await refresh(); });\n}\n',
  "jobs/last.js": "export async function f(started) {\n  Promise.all(started);\n}\n",
  "jobs/sync.js": "export function f(all) {\n  all.forEach(async (one) => { await remove(one); });\n}\n",
  "jobs/sync-caught.js":
    "export function f(all) {\n  all.forEach(async (one) => { try { await remove(one); } catch {} });\n}\n",

  ...several("app/server", 'import { logger } from "./logger.js";\nlogger.info(1);\n'),
  "app/server/logger.js": "export const logger = {};\n",
  "app/server/slip.js": "console.error(1);\n",
  "app/server/exit.js": "console.error(1);\nprocess.exit(1);\n",
  "app/middleware.js": "console.error(1);\n",

  ...several("state", 'import { save } from "./store.js";\nsave();\n'),
  "state/store.js": 'import Store from "store";\nexport const save = () => new Store();\n',
  "state/cache.js": 'import Store from "store";\nnew Store();\n',

  ...several("db", 'import { a } from "./a.js";\n'.repeat(20)),
  "db/index.js": 'export const db = {};\nexport { a } from "./a.js";\n',
  "db/queries/own.js": 'import { db } from "..";\n',
  "db/queries/passed-on.js": 'import { a } from "..";\n',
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
    "no-index-import": ["db/queries/passed-on.js"],
    "no-focused-tests": [],
  });
});

test("no `await` is advised where it would not parse", () => {
  expect(mining.rules[0]).toMatchObject({ name: "no-async-for-each", after: "" });
});

test("harmless promises, and a wrapper that cannot stand in, are near misses", () => {
  const filtersOf = (pattern) =>
    mining.nearMisses.filter(({ before }) => pattern.test(before)).map(({ filter }) => filter);
  const harmless = "the work catches its own errors, and nothing after it relies on it";
  expect(filtersOf(/\.map\(async|Promise\.all/)).toEqual([harmless, harmless]);
  expect(filtersOf(/'store'/)).toEqual(["the wrapper does not offer what these places use"]);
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
