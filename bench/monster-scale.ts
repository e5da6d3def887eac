// The monster's own time on a made-up scan of up to 10,000 files and 100,000 findings. ESLint does not run.
// Every intent passes delivery's checks, which include the limits on bodies and stored data.
// Usage: npx tsx bench/monster-scale.ts
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import path from "node:path";
import type { Scan } from "../checkout/scan/result.ts";
import { limits } from "../plans/intents.ts";
import { monsterDays } from "../testing/monster.ts";
import { createRepository } from "../testing/repository.ts";
import { remediate } from "../workers/monster/mission.ts";
import { digestOf } from "../workers/monster/record.ts";
import { printTable } from "./measure.ts";

const TEAMS = 200;
const RULES = 97;
const DAYS = 4;

function madeUpScan(fileCount: number): Scan {
  const files = Array.from(
    { length: fileCount },
    (_, index) => `packages/p${index % TEAMS}/src/module-${index}.ts`,
  ).sort();
  const diagnostics = files.flatMap((file, index) =>
    Array.from({ length: 10 }, (_, line) => {
      const identity = digestOf([file, line]);
      const ruleId = `plugin/rule-${line < 5 ? 0 : (index + line) % RULES}`;
      const message = "A long message | with *markup*. ".repeat(20);
      return {
        file,
        ruleId,
        line: line + 1,
        column: 1,
        severity: 1 as const,
        message,
        identity,
        fingerprint: identity,
      };
    }),
  );
  return {
    verdict: "findings",
    errors: 0,
    warnings: diagnostics.length,
    suppressed: 0,
    failures: [],
    diagnostics,
    suppressedDiagnostics: [],
    linted: Object.fromEntries(files.map((file) => [file, "all"])),
    ruleSets: { all: {} },
    scope: "",
    ruleCode: {},
    unknown: [],
    rules: {},
    roots: [{ directory: ".", patterns: ["."], flags: [] }],
    reused: 0,
  };
}

const CODEOWNERS = Array.from(
  { length: TEAMS },
  (_, team) => `/packages/p${team}/ @acme/team-${team}\n`,
).join("");
const { root } = createRepository({ CODEOWNERS });
const rows = [];
for (const fileCount of [1000, 10_000, 100_000]) {
  const scan = madeUpScan(fileCount);
  const days = monsterDays(root, { webUrl: "https://github.com/acme/widgets" });
  const start = process.cpuUsage();
  let evidenceBytes = 0;
  for (let day = 0; day < DAYS; day++) {
    const { evidence } = await days.next((context) => remediate(context, scan));
    evidenceBytes = Math.max(evidenceBytes, JSON.stringify(evidence).length);
  }
  const { user, system } = process.cpuUsage(start);
  assert(evidenceBytes <= limits.evidenceBytes);
  const longestBody = Math.max(...days.items.map(({ body }) => body.length));
  rows.push([fileCount, scan.warnings, (user + system) / 1e6 / DAYS, longestBody, evidenceBytes]);
}
rmSync(path.dirname(root), { recursive: true });
printTable(["Files", "Findings", "CPU s a day", "Longest body", "Evidence bytes"], rows);
