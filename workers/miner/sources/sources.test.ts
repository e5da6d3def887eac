import path from "node:path";
import { ESLint } from "eslint";
import { beforeAll, expect, test } from "vitest";
import { mineRepository } from "../../../testing/mining.ts";
import { createRepository } from "../../../testing/repository.ts";
import { LintConfig } from "../tree/lint-config.ts";
import { placeRule } from "../proposal/placement.ts";
import { oldestEslint } from "../tree/eslint-version.ts";
import { callsSameService, servesOneService } from "./service.ts";
import { summarise } from "../summary.ts";

/** Twelve files that keep every habit. */
const orderly = (id) => `import axios from "axios";
import { find, open, note } from "./db.js";
import { logger } from "./logger.js";
import { run } from "./exec.js";
import "./a.js"; import "./b.js"; import "./c.js"; import "./d.js"; import "./e.js"; import "./f.js";

export async function task${id}(items) {
  for (const item of items) await axios.post("/", item);
  const user = find(${id});
  if (!user) return;
  const link = await open();
  link.send(user.name);
  link.close();
  await note();
  logger.info(run(user.name));
}
${"// Padding, so that there is enough code to judge.\n".repeat(40)}`;

const files = {
  ...Object.fromEntries([...Array(12).keys()].map((id) => [`src/task${id}.js`, orderly(id)])),
  "package.json": '{ "name": "shop", "type": "module" }',
  "eslint.config.js": 'export default [{ rules: { "no-dupe-keys": "off" } }];',
  "src/db.js":
    "export function find() {}\nexport async function open() {}\nexport const note = async () => { try { await open(); } catch {} };\n",
  "src/logger.js": "export const logger = { info: (text) => console.log(text) };\n",
  "src/exec.js": 'import { execSync } from "node:child_process";\nexport const run = execSync;\n',
  "src/dropped.js":
    'import axios from "axios";\nexport async function alert(all) {\n  axios.post("/", all);\n}\n',
  "src/noted.js":
    'import { note } from "./db.js";\nexport async function f(all) {\n  note();\n  all.map((one) => { one.run(); });\n}\n',
  "src/namesake.js": "export async function alert(axios) {\n  axios.post();\n}\n",
  "src/leak.js":
    'import { open } from "./db.js";\nexport async function f() {\n  const link = await open();\n  link.send();\n}\n',
  "src/unchecked.js":
    'import { find } from "./db.js";\nexport function f() {\n  const a = find(1);\n  const b = find(2);\n  return a.x + b.x;\n}\n',
  "src/direct.js": 'import { spawn } from "child_process";\nimport "shop";\nconsole.error(spawn);\n',
  "src/compare.js": "export const same = (a) => a.id === a.id;\nexport const twice = { a: 1, a: 2 };\n",
  "src/uncared.js": 'export const saved = JSON.parse(localStorage.getItem("a"));\n',
  "src/libs/LICENSE": "MIT",
  "src/libs/copied.js": "list.forEach(async (item) => await item);\n",
  "src/task.test.js": "list.forEach(async (item) => await item);\n",
  "src/Tags.vue":
    '<template>\n  <p>a.forEach(async</p>\n</template>\n<script setup lang="ts">\nasync function clear() { tags.forEach(async (tag: Tag) => await remove(tag)); }\nawait clear();\n</script>\n',
  "src/Tags.svelte":
    "\uFEFF<!-- <script>x === x</script> -->\r\n<script>\r\n  tags.forEach(async (tag) => await remove(tag));\r\n</script>\r\n",
};

let root, rules, nearMisses, mining;
beforeAll(async () => {
  const repository = createRepository(files);
  root = repository.root;
  mining = await mineRepository(root);
  [rules, nearMisses] = [mining.rules.map(summarise), mining.nearMisses];
});

const places = (violations) => violations.map(({ file, line }) => `${file}:${line}`);

test("each source finds its rule in the smallest form, and likely bugs come first", () => {
  expect(
    Object.fromEntries(
      rules.map(({ name, source, form, violations }) => [name, [source, form, ...places(violations)]]),
    ),
  ).toEqual({
    "await-axios-post": ["deviant", "config", "src/dropped.js:3"],
    "clean-up-open": ["deviant", "config", "src/leak.js:3"],
    "check-find": ["deviant", "module", "src/unchecked.js:3", "src/unchecked.js:4"],
    "no-async-for-each": ["hazard", "config", "src/Tags.svelte:3", "src/Tags.vue:5"],
    "no-self-compare": ["stock", "stock", "src/compare.js:1"],
    "bug-finding-rules": ["stock", "stock"],
    "no-console": ["wrapper", "stock", "src/direct.js:3"],
    "no-direct-child-process": ["wrapper", "config", "src/direct.js:1"],
    "no-self-import": ["boundary", "config", "src/direct.js:2"],
  });
  expect(rules.map(({ showsBugs }) => showsBugs).lastIndexOf(true)).toBe(3);
});

test("ESLint, given each rule's block, reports exactly its violations", async () => {
  const isScript = ({ file }) => file.endsWith(".js");
  for (const { name, config, violations } of rules.filter((rule) => rule.config)) {
    const results = await new ESLint({
      cwd: root,
      overrideConfigFile: true,
      overrideConfig: config,
    }).lintFiles("**/*.js");
    const reported = results.flatMap(({ filePath, messages }) =>
      messages.map(({ line }) => ({ file: path.relative(root, filePath), line })),
    );
    expect([name, reported]).toEqual([name, violations.filter(isScript)]);
  }
});

test("a block makes ESLint lint no file that it did not lint before", async () => {
  const { config } = rules.find(({ name }) => name === "no-async-for-each");
  const eslint = new ESLint({ cwd: root, overrideConfigFile: true, overrideConfig: config });
  const files = ["src/Tags.vue", "package.json", "src/db.js"];
  expect(await Promise.all(files.map((file) => eslint.isPathIgnored(file)))).toEqual([true, true, false]);
});

test("a config inside package.json is read whole", () => {
  const eslintConfig = { env: { node: true }, rules: { "no-console": "off" } };
  const config = new LintConfig(new Map([["package.json", JSON.stringify({ eslintConfig }, undefined, 2)]]));
  expect([config.sets("no-console"), config.sets("no-eval")]).toEqual([true, false]);
});

test.each([
  ["axios.create({ baseURL })", true],
  ["fetch(`${API_URL}${path}`)", true],
  ["fetch(url, { headers: { Authorization } })", true],
  ["if (url.startsWith(origin)) headers.Authorization = token; fetch(url, { headers })", false],
  ["const address = `/api/${url}`; fetch(address)", true],
  ["fetch(url, { signal })", false],
])("whether the wrapper %s serves one service is %s", (wrapper, expected) => {
  expect(servesOneService(wrapper)).toBe(expected);
});

test("a service's wrapper is advised only for calls to that service", () => {
  const calls = [
    'axios.get("/a")',
    "axios(SHOP_URL)",
    'axios("https://b.example")',
    "axios(MAP_URL)",
    "axios(url)",
  ];
  const advised = calls.filter((call) => callsSameService(call, "axios.create({ baseURL: SHOP_URL })"));
  expect(advised).toEqual(calls.slice(0, 2));
});

test.each([
  ["package-lock.json", '{ "packages": { "node_modules/eslint": {\r\n "version": "8.9.0" } } }'],
  ["yarn.lock", 'eslint@^4.0.0:\n  version "4.1.0"\n\neslint@^8.2.0:\n  version "8.9.0"\n'],
  ["pnpm-lock.yaml", "packages:\n  eslint@8.9.0:\n"],
])("ESLint's version is the one in %s", (name, text) => {
  const manifests = new Map([["package.json", '{ "devDependencies": { "eslint": "^8.2.0" } }']]);
  expect(oldestEslint(createRepository({ [name]: text }).root, manifests)).toEqual([8, 9]);
});

test("a day's block keeps the entries and the severity that a shared config gives", () => {
  const rule = mining.rules.find(({ name }) => name === "await-axios-post");
  const shared = { selector: "WithStatement", message: "From a shared config." };
  const base = {
    linted: { "src/dropped.js": "a" },
    ruleSets: { a: { "no-restricted-syntax": [2, shared] } },
  };
  expect(placeRule(rule, base, ["src/dropped.js"]).blocks.map((block) => block.rules)).toEqual([
    { "no-restricted-syntax": ["error", shared, ...rule.form.entries] },
  ]);
});

test("what the team turned off or never minded, and what does no harm, are near misses", () => {
  expect(nearMisses).toEqual(
    expect.arrayContaining([
      { source: "stock", before: "no-dupe-keys", after: "", filter: "the config sets this rule already" },
      expect.objectContaining({ before: "note($$args)", filter: "it catches its own errors" }),
      expect.objectContaining({
        before: "array-callback-return",
        filter: "most of its violations do no harm",
      }),
      expect.objectContaining({
        source: "hazard",
        filter: expect.stringContaining("0 of 1 places are safe"),
      }),
    ]),
  );
});
