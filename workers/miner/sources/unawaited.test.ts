import path from "node:path";
import { ESLint } from "eslint";
import { beforeAll, expect, test } from "vitest";
import { mineRepository } from "../../../testing/mining.ts";
import { createRepository } from "../../../testing/repository.ts";
import { summarise } from "../summary.ts";

// Each line that must be reported ends in the rule's name.
const files = {
  "auth.js": `export async function isAdmin() {}
export const isKnown = () => true;
export const store = { async load() {}, size() {} };
export async function quiet() { try { await isAdmin(); } catch {} }
export async function* stream() {}
export default class Auth { async verify() {} }`,
  "index.js": 'export * from "./auth.js";\nexport * from "./index.js";',
  "old.cjs": "async function exists() {}\nmodule.exports = { exists };",
  "use.js": `import Auth from "./auth.js";
import { isAdmin, isKnown, quiet, store, stream } from "./index.js";
const old = require("./old.cjs");
const auth = new Auth();
export async function handle() {
  if (isAdmin()) run(); // await-before-use
  if (isKnown() && !auth.verify()) run(); // await-before-use
  run(old.exists() ? 1 : 0); // await-before-use
  const rows = store.load(); // await-before-use
  run(rows.length, store.size().x, stream().next);
  if (await isAdmin()) isAdmin().then(run);
  try {
    if (run) return quiet();
    return isAdmin(); // await-return-in-try
  } catch {
    return isAdmin();
  }
}`,
  "service.ts": `import Auth from "./auth.js";
export class Service {
  constructor(private auth: Auth) {}
  async own() {}
  check() {
    if (!this.auth.verify()) return; // await-before-use
    const { a } = this.own(); // await-before-use
  }
}`,
  "namesake.js": "export const f = (isAdmin) => !isAdmin();",
  "cached.js": `import { store } from "./auth.js";
export async function f() {
  const pending = store.load();
  if (pending) await pending;
}`,
};

const marked = (name) =>
  Object.entries(files).flatMap(([file, text]) =>
    text.split("\n").flatMap((line, index) => (line.endsWith(name) ? { file, line: index + 1 } : [])),
  );

let root, rules;
beforeAll(async () => {
  ({ root } = createRepository(files));
  rules = (await mineRepository(root)).rules.map(summarise);
});

test.each(["await-before-use", "await-return-in-try"])("%s reports only certain mistakes", async (name) => {
  const { violations, config } = rules.find((rule) => rule.name === name);
  expect(new Set(violations)).toEqual(new Set(marked(name)));
  const eslint = new ESLint({ cwd: root, overrideConfigFile: true, overrideConfig: config });
  const reported = (await eslint.lintFiles("*.js")).flatMap(({ filePath, messages }) =>
    messages.map(({ line }) => ({ file: path.relative(root, filePath), line })),
  );
  expect(reported).toEqual(marked(name).filter(({ file }) => file.endsWith(".js")));
});
