import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { flatConfig } from "../../../testing/eslint.ts";
import { mergeFix, monsterDays } from "../../../testing/monster.ts";
import { createRepository } from "../../../testing/repository.ts";
import { readEvidence } from "../reading.ts";

const config = (rules: object) => ({ "eslint.config.mjs": flatConfig({ rules }) });
const fixOf = ({ intents }) => intents.find(({ type }) => type === "create_pull_request");
const titles = ({ items }, kind) => items.filter((item) => item.kind === kind).map(({ title }) => title);

test("suppressed debt is fixed and pruned, the rest gets an issue, and a paid-off warning becomes an error once", async () => {
  const decided = 'export default Math["E"]; // eslint-disable-line dot-notation -- It is a key.\n';
  const repository = createRepository({
    ...config({ "prefer-const": "error", "dot-notation": "warn", eqeqeq: "error" }),
    "a.js": "let a = 1;\nlet b = 2;\nexport default (x) => x == a + b;\n",
    "b.js": '// eslint-disable-next-line dot-notation\nexport default Math["PI"];\n',
    "c.js": decided,
    "eslint-suppressions.json": JSON.stringify({
      "a.js": { "prefer-const": { count: 2 }, eqeqeq: { count: 1 } },
    }),
  });
  const days = monsterDays(repository.root);
  const first = await days.next();
  expect(days.items.map(({ title }) => title)).toEqual([
    "Autofix 3 findings of `prefer-const` and `dot-notation`",
    "Fix 1 suppressed `eqeqeq` finding",
    "Lint debt: 0 open findings, 4 suppressed",
  ]);
  expect(first.evidence).toMatchObject({
    verdict: "clean",
    decided: 1,
    debt: [
      { rule: "prefer-const", count: 0, suppressed: 2, fixable: 2, untried: 0 },
      { rule: "eqeqeq", suppressed: 1, fixable: 0, untried: 0 },
      { rule: "dot-notation", suppressed: 1, fixable: 1 },
    ],
  });

  mergeFix(repository, days, first);
  expect(["b.js", "c.js"].map(repository.read)).toEqual(["export default Math.PI;\n", decided]);
  const lint = ["node_modules/eslint/bin/eslint.js", "--max-warnings=0"];
  expect(spawnSync(process.execPath, lint, { cwd: repository.root }).status).toBe(0);
  const second = await days.next();
  const [inFix, inIssue] = first.evidence.assigned.map(({ fingerprints }) =>
    fingerprints.map(readEvidence(second.evidence).standingOf),
  );
  expect([inFix, inIssue]).toEqual([Array(3).fill("attained"), ["open"]]);
  expect(second.evidence.changes).toMatchObject({
    since: { commit: first.evidence.commit },
    rules: [
      { rule: "prefer-const", fixed: 2, fixedSuppressed: 2 },
      { rule: "dot-notation", fixed: 1 },
    ],
  });
  expect(fixOf(second).title).toBe("Make `dot-notation` an error, now that no warning is left");
  expect(fixOf(second).patch).toMatch(/^\+.*"dot-notation":"error"/m);

  days.items.findLast(({ kind }) => kind === "pull_request").state = "withdrawn";
  expect((await days.next()).outcome.summary).toContain(
    "ESLint reports nothing, with 1 suppressed finding still to fix: 1 is in open issues (#2).",
  );
});

test("the largest fix goes first and tidies up, holds its files, follows a baseline, and stays rejected", async () => {
  const repository = createRepository({
    ...config({ "no-var": "error", "prefer-const": "warn", eqeqeq: "warn" }),
    "a.js": `${[..."abcdefghijk"].map((name) => `var ${name} = 1;\n`).join("")}export default (x) => x == 1 && typeof x == "string";\n`,
  });
  const days = monsterDays(repository.root);
  const fix = fixOf(await days.next());
  expect(fix.title).toBe("Autofix 11 `no-var` findings");
  expect(fix.patch).toContain("+const a = 1;");
  expect(fix.body).toContain("The result broke `prefer-const`");
  // Only the edit that cannot be proven gets an issue.
  expect(titles(days, "issue")).toEqual(["Fix 1 of 2 `eqeqeq` findings"]);
  expect((await days.next()).outcome.summary).toContain("1 waits for a fix, behind #1");

  // Merged as it is, the fix would leave a suppression unused, which fails the lint.
  repository.commit("Baseline", { "eslint-suppressions.json": '{ "a.js": { "no-var": { "count": 11 } } }' });
  const again = fixOf(await days.next());
  expect(days.items[0].state).toBe("withdrawn");
  expect(again.patch).toContain("+++ b/eslint-suppressions.json");

  days.items.findLast(({ kind }) => kind === "pull_request").state = "rejected";
  expect(fixOf(await days.next()).title).toBe("Autofix 1 of 2 `eqeqeq` findings");
});

test("a merged fix is not repeated in a file that a person took out, and an overtaken one is withdrawn (slow)", async () => {
  const code = "let a = 1;\nexport default a;\n";
  const fixed = code.replace("let", "const");
  const repository = createRepository({
    ...config({ "prefer-const": "error" }),
    "a.js": code,
    "out.js": code,
  });
  const days = monsterDays(repository.root);
  await days.next();
  // As in a large fix, the record follows only a sample.
  days.items[0].data.files.pop();
  days.items[0].state = "merged";
  repository.commit("Take a part, and make the same mistake anew", { "a.js": fixed, "new.js": code });
  const next = await days.next();
  expect(next.evidence.fixed).toHaveLength(1);
  expect(fixOf(next).patch.match(/^\+\+\+ .*/gm)).toEqual(["+++ b/new.js"]);

  repository.commit("Fix it by hand", { "new.js": fixed });
  await days.next();
  expect(days.items.findLast(({ kind }) => kind === "pull_request").state).toBe("withdrawn");
});

test("a fix with conflicts is replaced after a week, unless a person reopened it", async () => {
  const repository = createRepository({
    ...config({ "prefer-const": "error" }),
    "a.js": "let a = 1;\nexport default a;\n",
  });
  const days = monsterDays(repository.root);
  await days.next();
  const [first] = days.items;
  repository.commit("Edit the next line", { "a.js": "let a = 1;\nexport default a + 1;\n" });
  first.hasConflicts = true;
  expect(fixOf(await days.next())).toBeUndefined();

  first.data.date = "2026-12-27";
  const replacing = await days.next();
  expect(replacing.intents[0].body).toContain("it has conflicts");
  expect([first.state, fixOf(replacing).patch]).toEqual(["withdrawn", expect.stringContaining("a + 1")]);

  days.items.pop();
  Object.assign(first, { state: "open", data: { ...first.data, date: "2026-12-01" } });
  expect((await days.next()).intents).toEqual([]);
});

test("no fix is made while a configured check fails on the base commit (slow)", async () => {
  const repository = createRepository({
    ...config({ "prefer-const": "warn" }),
    ".github/eslint-factory.json": JSON.stringify({ monster: { checks: ["exit 1"] } }),
    "a.js": "let a = 1;\n",
  });
  const day = await monsterDays(repository.root).next();
  expect(day.intents.map(({ type }) => type)).toEqual(["create_issue", "create_discussion"]);
  expect(day.intents[0].body).toContain("can change what the code does");
  expect(day.outcome.summary).toContain("exit 1 already fails on the base commit");
});
