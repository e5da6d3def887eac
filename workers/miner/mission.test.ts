import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { tryMission } from "../../testing/mission.ts";
import { createRepository } from "../../testing/repository.ts";
import { sweptRepository } from "../../testing/sweep.ts";
import { failure } from "../mission.ts";
import { minerMission } from "./mission.ts";

const logging = {
  before: 'console.warn("step #", input);',
  after: 'logWarning("step #", input);',
  imports: ["", 'import { logWarning } from "./log.js";'],
  files: { "src/log.js": "export function logWarning(...parts) {\n  console.warn(...parts);\n}\n" },
};

const day = ({ root }, overrides = {}) => tryMission(minerMission, "eslint-miner", root, overrides);
const itemFor = ({ key, title, body, data }, state) => ({
  number: 1,
  kind: "pull_request",
  worker: "eslint-miner",
  key,
  title,
  body,
  data,
  state,
  location: "",
  createdAt: 0,
  receipts: [],
});
const withConfig = (config, files = {}) =>
  sweptRepository({ ...logging, files: { ...logging.files, "eslint.config.js": config, ...files } });

function merge(repository, { patch }) {
  execFileSync("git", ["apply"], { cwd: repository.root, input: patch });
  repository.commit("Merge the rule");
}

const lintResults = ({ root }) => {
  const eslint = ["node_modules/eslint/bin/eslint.js", "--format", "json"];
  const results = JSON.parse(String(spawnSync(process.execPath, eslint, { cwd: root }).stdout));
  return results.flatMap(({ messages }) => messages.map(({ ruleId, line }) => [ruleId, line]));
};
const pathsIn = ({ patch }) => patch.match(/(?<=^\+\+\+ b\/).*/gm);

test("an entry joins those of the config, leaves lint green, is proposed once and is followed", async () => {
  const theirs = '{ "no-restricted-properties": ["error", { object: "Math", property: "random" }] }';
  const repository = withConfig(`export default [{ rules: ${theirs} }];\n`, {
    "tools/a.js": "console.warn(1);\n",
  });
  const first = await day(repository);
  expect(first, first.summary).toMatchObject({
    kind: "completed",
    evidence: { proposed: [{ rule: "no-restricted-properties" }] },
  });
  const [intent, ...others] = first.intents;
  expect(others).toEqual([]);
  expect(intent.body).toMatch(
    /disable comment[^]*src\/late\.js:5`: `console.warn\("step 41"[^]*Use the new form/,
  );
  expect(pathsIn(intent)).toEqual(["eslint.config.js", "src/late.js"]);
  expect(intent.patch.match(/^\+(?!\+)/gm).length).toBeLessThanOrEqual(30);

  for (const state of ["open", "rejected"]) {
    const rules = [{ key: intent.key, fate: state, enabled: null }];
    expect(await day(repository, { items: [itemFor(intent, state)] })).toMatchObject({
      kind: "nothing_to_do",
      evidence: { rules },
    });
  }

  merge(repository, intent);
  expect(lintResults(repository)).toEqual([]);
  repository.write({ "src/new.js": "console.warn(1);\nMath.random();\n" });
  expect(lintResults(repository)).toEqual([1, 2].map((line) => ["no-restricted-properties", line]));

  const items = [itemFor(intent, "merged")];
  expect(await day(repository, { items })).toMatchObject({
    kind: "nothing_to_do",
    evidence: { rules: [{ fate: "merged", enabled: true }] },
  });
  repository.commit("Turn it off", { "eslint.config.js": `export default [{ rules: ${theirs} }];\n` });
  expect(await day(repository, { items })).toMatchObject({
    kind: "nothing_to_do",
    evidence: { rules: [{ enabled: false }] },
  });
}, 120_000);

test("a module shares its helpers, passes its tests, and excuses a file that no comment can mark (slow)", async () => {
  const user = 'import { toList } from "./list.js";\nuse(toList(a), toList(b));\n';
  const repository = createRepository({
    "package.json": '{ "type": "module", "scripts": { "lint": "eslint --max-warnings 0" } }',
    "eslint.config.js":
      'export default Promise.resolve([{ rules: { "no-continue": "warn", curly: "error" } }]);\n',
    "src/list.js": "export const toList = (value) => (Array.isArray(value) ? value : [value]);\n",
    "src/a.js": user,
    "src/b.js": user,
    "src/c.js": "use(Array.isArray(v) ? v : [v], `\n${Array.isArray(w) ? w : [w]}`);\n",
  });
  const { intents, summary } = await day(repository);
  expect(intents, summary).toHaveLength(1);
  expect(pathsIn(intents[0])).toEqual([
    "eslint-rules/docs/prefer-to-list.md",
    "eslint-rules/prefer-to-list.js",
    "eslint-rules/shared/helpers.js",
    "eslint-rules/tests/prefer-to-list.test.js",
    "eslint.config.js",
  ]);
  expect(intents[0].patch).not.toContain("node:fs");
  merge(repository, intents[0]);
  execFileSync(process.execPath, ["eslint-rules/tests/prefer-to-list.test.js"], { cwd: repository.root });
  repository.write({ "src/new.js": "use(Array.isArray(v) ? v : [v]);\n" });
  expect(lintResults(repository)).toEqual([["local/prefer-to-list", 1]]);
}, 120_000);

test("a stock rule's pull request holds the fixes that are proven", async () => {
  const repository = sweptRepository({ before: "use(Math.pow(2, #));", after: "use(2 ** #);" });
  const { intents, summary } = await day(repository);
  expect(intents?.[0]?.patch, summary).toMatch(
    /"prefer-exponentiation-operator": "warn"[^]*\+ +use\(2\*\*41\);/,
  );
}, 120_000);

test("files that obeyed the repository's Prettier still do, and others keep their layout", async () => {
  const repository = createRepository({
    "package.json": '{ "type": "module", "devDependencies": { "eslint": "10", "prettier": "3" } }',
    "prettier.config.js": "export default { printWidth: 40, quoteProps: 'consistent' };\n",
    "eslint.config.js": 'export default [\n  { rules: { eqeqeq: "error" } },\n];\n',
    "a.js": "export const a = isSomethingVeryLong\n  ? true\n  : b.id !== b.id;\n",
    "b.js": "use( c.id !== c.id )\n",
  });
  merge(repository, (await day(repository)).intents[0]);
  expect(lintResults(repository)).toEqual([]);
  const prettier = ["node_modules/prettier/bin/prettier.cjs", "-l", "a.js", "b.js", "eslint.config.js"];
  expect(String(spawnSync(process.execPath, prettier, { cwd: repository.root }).stdout)).toBe("b.js\n");
  expect(repository.git("show", "HEAD:a.js")).toContain(": // eslint-disable-next-line no-self-compare");
});

test("a Latin-1 config is refused by name", async () => {
  const repository = withConfig("export default [{}];\n");
  writeFileSync(`${repository.root}/eslint.config.js`, "// café\nexport default [{}];\n", "latin1");
  repository.commit("Add a comment");
  const outcome = await day(repository).catch(failure);
  expect(outcome).toMatchObject({
    reason: "bad_encoding",
    lasting: true,
    summary: expect.stringContaining("UTF-8"),
  });
});

test("what the repository's ESLint already reports is not proposed", async () => {
  const repository = withConfig('export default [{ rules: { ["no-" + "console"]: "warn" } }];\n');
  const outcome = await day(repository);
  expect(outcome).toMatchObject({
    kind: "nothing_to_do",
    summary: expect.stringContaining("no-console already reports this"),
  });
  expect((await day(repository)).summary).toContain("nothing new");
}, 120_000);

test("nothing is proposed where pull requests cannot be opened", async () => {
  const capabilities = { issues: true, pullRequests: false, discussions: true, agents: false };
  expect(await day(sweptRepository(logging), { capabilities })).toMatchObject({
    kind: "nothing_to_do",
    evidence: { proposed: [] },
  });
});
