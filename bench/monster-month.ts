// Thirty days of the monster on a clone of a real repository whose dependencies are installed.
// Every fix is merged but the second, which is rejected. ESLint flags such as --rule can give it debt.
// Usage: npx tsx bench/monster-month.ts REPOSITORY TEST_COMMAND [ESLINT_FLAG...]
import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { appendFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { withTempFolder } from "../checkout/cleanup.ts";
import { git } from "../checkout/git.ts";
import { settingsPath } from "../checkout/settings.ts";
import { plainEslint } from "../testing/eslint.ts";
import { monsterDays } from "../testing/monster.ts";
import { openTestRepository } from "../testing/repository.ts";
import { printTable } from "./measure.ts";

const [source, testCommand, ...flags] = process.argv.slice(2);
assert(source && testCommand, "Usage: monster-month.ts REPOSITORY TEST_COMMAND [ESLINT_FLAG...]");

await withTempFolder(async (root) => {
  await git(root, ["clone", "--quiet", path.resolve(source), "."]);
  symlinkSync(path.resolve(source, "node_modules"), path.join(root, "node_modules"));
  appendFileSync(path.join(root, ".git/info/exclude"), "node_modules\n");
  const repository = openTestRepository(root);
  repository.commit("Set up the factory", {
    [settingsPath]: JSON.stringify({ scan: { flags }, monster: { checks: [testCommand] } }),
  });

  const days = monsterDays(root);
  const rows: (string | number)[][] = [];
  let fixes = 0;
  let rejectedKey: string | undefined;
  for (let day = 1; day <= 30; day++) {
    const { intents, evidence, outcome } = await days.next();
    const findings = evidence.debt.reduce((sum, { count }) => sum + count, 0);
    if (day === 1 || day === 30)
      assert.equal(findings, plainEslint(root, flags).length, "ESLint counts otherwise");
    assert(
      !intents.some((intent) => "key" in intent && intent.key === rejectedKey),
      "a rejected scope returned",
    );
    const open = days.items.filter(({ state }) => state === "open");
    assert.equal(
      new Set(open.map(({ kind, key }) => kind + key)).size,
      open.length,
      "a scope has two open items",
    );
    assert.equal(
      new Set(days.items.map(({ title }) => title)).size,
      days.items.length,
      "two items share a title",
    );

    const fix = intents.find((intent) => intent.type === "create_pull_request");
    const item = open.find(({ kind }) => kind === "pull_request");
    if (fix && item) {
      item.state = ++fixes === 2 ? "rejected" : "merged";
      if (item.state === "rejected") {
        rejectedKey = item.key;
      } else {
        execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: root, input: fix.patch });
        repository.commit(fix.title);
        execSync(testCommand, { cwd: root, encoding: "utf8", stdio: "pipe" });
      }
    }
    const writes = ["create_issue", "update_issue", "close_issue"].map(
      (type) => intents.filter((intent) => intent.type === type).length,
    );
    rows.push([
      day,
      findings,
      ...writes,
      evidence.fixed.length,
      item ? `${item.title}: ${item.state}` : outcome.summary,
    ]);
    console.error(rows.at(-1)?.join("\t"));
  }
  printTable(["Day", "Findings", "Filed", "Updated", "Closed", "Shown fixed", "Fix"], rows);
});
