// npx tsx bench/scan-edit.ts FOLDER...
// What an edit to one file costs `scan`, `check` and a day, in CPU seconds. Each folder is a clone as for scan-replay,
// and loses its working tree and its factory's state. $OXLINT names an oxlint to time too, and $ROUNDS how many rounds.
import { appendFileSync, readFileSync, realpathSync, rmSync } from "node:fs";
import path from "node:path";
import { utcDate } from "../plans/date.ts";
import { cliPath } from "../testing/cli.ts";
import { measure, printTable, sideBySide, type Contender } from "./measure.ts";
import { eslintCommand, gitIn, moveTo, plainAnswer } from "./replayed-commits.ts";

const MOST_DAYS = 8;

function costsIn(cwd: string): Record<string, number> {
  const tree = moveTo(cwd, "origin/HEAD");
  const linted = new Set(plainAnswer(cwd, `${cwd}.answers`, tree).results.map(({ filePath }) => filePath));
  const history = gitIn(cwd, "log", "--first-parent", "--max-count=200", "--format=", "--name-only").split(
    "\n",
  );
  const file = history.find((name) => linted.has(name) && !name.includes("config")) ?? "";

  const factory = (...args: string[]): Contender => ({ cwd, command: [process.execPath, cliPath, ...args] });
  const edit = (): void => appendFileSync(path.join(cwd, file), "// Edited.\n");
  const reset = (): void => {
    moveTo(cwd, "origin/HEAD");
    rmSync(path.join(cwd, ".git/eslint-factory"), { recursive: true, force: true });
  };
  const check = factory("check", "--base", "origin/HEAD");
  const repeated = sideBySide<string>(
    {
      "Plain ESLint": { cwd, command: [...eslintCommand, "."], prepare: reset },
      "`scan`, cold": factory("scan"),
      "ESLint on one file": { cwd, command: [...eslintCommand, file] },
      "`scan`, that file edited": { ...factory("scan"), prepare: edit },
      "`check`, that file edited": { ...check, prepare: edit },
      "`scan` again": factory("scan"),
      "`check` again": check,
      ...(process.env.OXLINT && { "oxlint, its own rules": { cwd, command: [process.env.OXLINT] } }),
    },
    Number(process.env.ROUNDS ?? 3),
  );

  const output = `${cwd}.json`;
  let [quietDay, wasQuiet] = [NaN, false];
  // The first days file what there is to file, and the next undoes their trial fixes in the cache.
  for (let day = 1; day <= MOST_DAYS && Number.isNaN(quietDay); day++) {
    edit();
    gitIn(
      cwd,
      "-c",
      "user.name=Bench",
      "-c",
      "user.email=bench@example.com",
      "commit",
      "--no-verify",
      "-am",
      "Edit",
    );
    const { cpuSeconds } = measure({
      ...factory("run", "--json", "--date", utcDate(Date.UTC(2027, 0, day))),
      output,
    });
    const { outputs } = JSON.parse(readFileSync(output, "utf8")) as { outputs: unknown[] };
    console.error(`Day ${day}: ${outputs.length} outputs, ${cpuSeconds.toFixed(1)} s`);
    if (wasQuiet && outputs.length === 0) quietDay = cpuSeconds;
    wasQuiet = outputs.length === 0;
  }
  reset();
  return {
    ...Object.fromEntries(Object.entries(repeated).map(([name, { cpuSeconds }]) => [name, cpuSeconds])),
    "A day after that commit": quietDay,
  };
}

const folders = process.argv.slice(2).map((folder) => realpathSync(folder));
const costs = folders.map(costsIn);
printTable(
  ["", ...folders.map((folder) => path.basename(folder))],
  Object.keys(costs[0] ?? {}).map((name) => [name, ...costs.map((one) => one[name] ?? NaN)]),
);
