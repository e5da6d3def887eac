import path from "node:path";
import { ESLint } from "eslint";
import { expect, test } from "vitest";
import { mineRepository } from "../../../testing/mining.ts";
import { createRepository } from "../../../testing/repository.ts";
import { summarise } from "../summary.ts";

const files = {
  "auth.js": `export async function isAdmin() {}
export const isKnown = () => true;
export const store = { async load() {}, async has() {}, size() {} };
export async function* stream() {}
export default class Auth { async verify() {} }`,
  "index.js": 'export * from "./auth.js";\nexport * from "./index.js";',
  "old.cjs": "async function exists() {}\nmodule.exports = { exists };",
  "use.js": `import Auth from "./auth.js";
import { isAdmin, isKnown, store, stream } from "./index.js";
const old = require("./old.cjs");
const auth = new Auth();
export async function handle() {
  if (isAdmin()) run(); // reported
  if (isKnown() && !auth.verify()) run(); // reported
  run(old.exists() ? 1 : 0); // reported
  const rows = store.load(); // reported
  run(rows.length, store.size().x, stream().next);
  if (await isAdmin()) isAdmin().then(run);
  if (await store.has()) return isAdmin();
}`,
  "service.ts": `import Auth from "./auth.js";
export class Service {
  constructor(private auth: Auth) {}
  async own() {}
  check() {
    if (!this.auth.verify()) return; // reported
    const { a } = this.own(); // reported
  }
}`,
  "namesake.js": "export const f = (isAdmin) => !isAdmin();",
  "cached.js": `import { store } from "./auth.js";
export async function f() {
  const pending = store.load();
  if (pending) await pending;
}`,
};

const marked = Object.entries(files).flatMap(([file, text]) =>
  text.split("\n").flatMap((line, index) => (line.endsWith("// reported") ? { file, line: index + 1 } : [])),
);

test("a promise that is taken for its result is reported, and nothing else", async () => {
  const { root } = createRepository(files);
  const [{ name, violations, config }] = (await mineRepository(root)).rules.map(summarise);
  expect([name, new Set(violations)]).toEqual(["await-before-use", new Set(marked)]);

  const eslint = new ESLint({ cwd: root, overrideConfigFile: true, overrideConfig: config });
  const reported = (await eslint.lintFiles("*.js")).flatMap(({ filePath, messages }) =>
    messages.map(({ line }) => ({ file: path.relative(root, filePath), line })),
  );
  expect(reported).toEqual(marked.filter(({ file }) => file.endsWith(".js")));
  // A function that is awaited everywhere today is guarded too.
  expect((await eslint.lintText("if (store.has()) {}"))[0].messages).toHaveLength(1);
});
