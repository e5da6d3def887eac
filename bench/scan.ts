// npx tsx bench/scan.ts FOLDER...
// Each folder is a committed repository that ESLint can lint, with its packages installed.
import { deepStrictEqual } from "node:assert";
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, cpSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import type { Scan } from "../checkout/scan/result.ts";
import { cliPath } from "../testing/cli.ts";
import { linesOf, plainEslint } from "../testing/eslint.ts";
import { measure, printTable, sideBySide, type Contender, type Cost } from "./measure.ts";

const work = realpathSync(mkdtempSync(path.join(os.tmpdir(), "bench-scan-")));
const inWork = (name: string): string => path.join(work, name);
const clear = (name: string): void => rmSync(inWork(name), { recursive: true, force: true });

const eslint = (cwd: string, ...flags: string[]): Contender => ({
  cwd,
  command: [process.execPath, "node_modules/eslint/bin/eslint.js", "--format", "json", ...flags, "."],
});
const scan = (cwd: string, cache: string): Contender => ({
  cwd,
  command: [process.execPath, cliPath, "scan", "--json", "--cache-dir", inWork(cache)],
});

/** A fresh clone at another path, in which every hundredth source file has gained a comment. */
function editedClone(root: string): string {
  const clone = inWork("clone");
  clear("clone");
  execFileSync("git", ["clone", "--quiet", root, clone]);
  symlinkSync(realpathSync(path.join(root, "node_modules")), path.join(clone, "node_modules"));
  const sources = execFileSync("git", ["ls-files", "*/*.js", "*/*.ts"], { cwd: clone, encoding: "utf8" });
  for (const [index, file] of sources.trim().split("\n").entries()) {
    if (index % 100 === 0) appendFileSync(path.join(clone, file), "// edited\n");
  }
  return clone;
}

function assertSameAsEslint({ cwd, command: [program = "", ...args] }: Contender): void {
  const { stdout } = spawnSync(program, args, { cwd, encoding: "utf8", maxBuffer: Infinity });
  // The scan names a rule that is not installed apart, and ESLint as the one that reports.
  const diagnostics = (JSON.parse(stdout) as Scan).diagnostics.map((one) => ({
    ...one,
    ruleId: one.missingRule ?? one.ruleId,
  }));
  deepStrictEqual(linesOf({ diagnostics }), plainEslint(cwd));
}

function rowsFor(root: string): (string | number)[][] {
  const clone = editedClone(root);
  const eslintCached = eslint(
    root,
    "--cache",
    "--cache-strategy",
    "content",
    "--cache-location",
    inWork("eslintcache"),
  );
  ["eslintcache", "warm"].forEach(clear);
  [eslintCached, scan(root, "warm")].forEach(measure);
  const restoreCache = (): void => {
    clear("restored");
    cpSync(inWork("warm"), inWork("restored"), { recursive: true });
  };

  const costs = sideBySide({
    plain: eslint(root),
    cold: { ...scan(root, "cold"), prepare: () => clear("cold") },
    eslintCached,
    unchanged: scan(root, "warm"),
    edited: { ...scan(clone, "restored"), prepare: restoreCache },
  });
  restoreCache();
  assertSameAsEslint(scan(clone, "restored"));

  const row = (name: string, theirs: Cost, ours: Cost): (string | number)[] => [
    path.basename(root),
    name,
    theirs.cpuSeconds,
    ours.cpuSeconds,
    theirs.cpuSeconds / ours.cpuSeconds,
    `${Math.round(theirs.peakMb)} / ${Math.round(ours.peakMb)}`,
  ];
  return [
    row("cold, against plain ESLint", costs.plain, costs.cold),
    row("unchanged, against `--cache`", costs.eslintCached, costs.unchanged),
    row("1% changed in a new clone, against plain", costs.plain, costs.edited),
  ];
}

try {
  const rows = process.argv.slice(2).flatMap((folder) => rowsFor(realpathSync(folder)));
  printTable(["Repository", "Case", "ESLint s", "scan s", "Speed-up", "Peak MB"], rows);
} finally {
  rmSync(work, { recursive: true, force: true });
}
