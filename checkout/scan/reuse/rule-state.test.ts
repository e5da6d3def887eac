import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import { expect, test } from "vitest";
import { RuleState } from "./rule-state.ts";

const state = new RuleState({ root: "/repo", source: "/repo", modules: "/repo/node_modules" });

test.each([
  ["nothing", "const names = new Set(['a']), pattern = /a/;", "names.has(name) && pattern.test(name)"],
  ["nothing", "const { join } = require('path'), fs = require('fs');", "fs.existsSync(join(name))"],
  ["nothing", "let other = 0; const bump = () => other++;", "const seen = []; seen.push(name)"],
  ["something", "const seen = new Set();", "seen.add(name)"],
  ["something", "let last;", "last = name"],
  ["something", "const count = (() => { let n = 0; return () => n++; })();", "count()"],
  [
    "something",
    "const all = { byKind: [new Map()] }; function note(x) { all.byKind[0].set(x, 1); }",
    "note(name)",
  ],
  [
    "something",
    "const [idle, busy] = [0, 1].map((step) => { let n = 0; const add = () => (n += step); return () => add(); });",
    "idle(); busy()",
  ],
  ["something", "const pattern = /./g;", "pattern.test(name)"],
  ["something", "class Seen { static all = []; }", "Seen.all.push(name)"],
  ["something", "", "this.last = name"],
  ["something", "", "context.settings.last = name"],
  ["unknown", "const seen = new WeakMap();", "seen.has(context)"],
  ["unknown", "class Seen { #n = 0; add() { this.#n++; } } const seen = new Seen();", "seen.add()"],
  ["unknown", "const add = [].push.bind([]);", "add(name)"],
  ["unknown", "", "globalThis.unset === name"],
  ["unknown", "", "require('path')"],
])("a rule keeps %s: %s %s", (expected, around, body) => {
  const code = `${around} return { create(context, name) { ${body}; } };`;
  const rule = compileFunction(code, ["require"])(createRequire(import.meta.url));
  const context = { settings: {} };
  const [first, second] = ["one", "two"].map((name) => {
    rule.create(context, name);
    return state.digestOf([rule], context.settings);
  });
  expect(first === null ? "unknown" : first === second ? "nothing" : "something").toBe(expected);
});
