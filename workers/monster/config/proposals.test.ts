import { expect, test } from "vitest";
import { openRepository } from "../../../checkout/repository.ts";
import { scan } from "../../../checkout/scan/scan.ts";
import { flatConfig, linkInstalled } from "../../../testing/eslint.ts";
import { typeScriptConfig } from "../../../testing/fix-cases.ts";
import { mergeFix, monsterDays } from "../../../testing/monster.ts";
import { createRepository } from "../../../testing/repository.ts";

const proposalOf = ({ intents }) => intents.find(({ type }) => type === "create_pull_request");

test("a line of config is proposed in place of issues, only where a scan bears it out, and is no fix", async () => {
  const repository = createRepository({
    "eslint.config.mjs": typeScriptConfig({
      "no-redeclare": "error",
      "no-shadow": "error",
      "no-undef": "error",
    }),
    "api.js": "// @generated\nfirst(second);\n",
    "overloads.ts":
      "export function f(a: 1): 1;\nexport function f(a: 2): 2;\nexport function f(a: number) { return a; }\n",
    "shadow.ts": "export const a = (a: 1) => a;\n",
    "tool.js":
      "#!/usr/bin/env node\nprocess.exit();\n// eslint-disable-next-line no-undef\nprocess.exit();\n",
    "eslint-suppressions.json": JSON.stringify({ "api.js": { "no-undef": { count: 2 } } }),
  });
  const days = monsterDays(repository.root);
  const first = await days.next();
  expect(first.intents.map(({ type }) => type)).toEqual(["create_pull_request"]);
  expect(proposalOf(first).body).toContain("| `api.js` | 2 | It says so itself: `// @generated` |");
  expect(first.evidence.assigned).toEqual([]);
  mergeFix(repository, days, first);
  expect(repository.read("eslint-suppressions.json")).toBe("{}");

  const second = await days.next();
  expect(second.evidence.changes.rules).toMatchObject([{ rule: "no-undef", fixed: 0, silenced: 2 }]);
  expect(proposalOf(second).title).toContain("Use `@typescript-eslint/no-redeclare`");
  expect((await days.next()).outcome.summary).toContain("4 are for the config to end");

  // The typescript-eslint rule reports the shadowed name too, so that proposal fails its scan.
  days.items.at(-1).state = "rejected";
  const third = await days.next();
  expect(proposalOf(third).title).toBe("Tell ESLint which files have Node globals");
  expect(proposalOf(third).patch).toContain("-// eslint-disable-next-line no-undef");
  await days.next();
  expect(days.items.filter(({ kind }) => kind === "issue").map(({ data }) => data.rule)).toEqual([
    "no-redeclare",
    "no-shadow",
  ]);
});

test("a finding whose fix waits behind a line of config gets no issue, and so small a debt no overview (slow)", async () => {
  const repository = createRepository({
    "eslint.config.mjs": typeScriptConfig({ "no-undef": "error", "no-unused-vars": "error" }),
    "tool.js": "#!/usr/bin/env node\ntry { process.exit(); } catch (error) {}\n",
  });
  const { intents } = await monsterDays(repository.root).next();
  expect(intents.map(({ title }) => title)).toEqual(["Tell ESLint which files have Node globals"]);
  // The trial of the config leaves the cache alone. That of the fix replaced the entry of tool.js.
  expect(await scan(await openRepository(repository.root))).toMatchObject({ reused: 1 });
});

test("a rule that no longer exists is dropped from an eslintrc, unless its whole plugin is missing", async () => {
  const eslintrc = (rules) => `${JSON.stringify({ root: true, rules }, undefined, 2)}\n`;
  const kept = { "no-eval": 2, "unloaded/rule": 2 };
  const repository = createRepository(
    { ".eslintrc.json": eslintrc({ ...kept, "no-arrow-condition": 2 }), "a.js": "" },
    { installed: false },
  );
  linkInstalled(repository.root, { eslint: "eslint8" });
  const days = monsterDays(repository.root);
  mergeFix(repository, days, await days.next());
  expect(repository.read(".eslintrc.json")).toBe(eslintrc(kept));
  expect(days.items[1].title).toBe("Fix 1 of 2 `eslint-config` findings");
});

test("a proposal with conflicts is replaced, even one that is otherwise offered once", async () => {
  const repository = createRepository({
    "eslint.config.mjs": flatConfig({ rules: { "prefer-const": "warn" } }),
    "a.js": "let a = 1;\nexport default a;\n",
  });
  const days = monsterDays(repository.root);
  mergeFix(repository, days, await days.next());
  await days.next();
  Object.assign(days.items[1], { hasConflicts: true });
  await days.next();
  await days.next();
  const title = expect.stringContaining("Make `prefer-const` an error");
  expect(days.items.slice(1)).toMatchObject([
    { title, state: "withdrawn" },
    { title, state: "open" },
  ]);
});
