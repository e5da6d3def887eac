// Usage: npx tsx bench/mine.ts REPOSITORY...
// The cost of `mine`, cold and on the next day, beside `git log -p` over the same commits.
import { cpSync, rmSync } from "node:fs";
import path from "node:path";
import { withTempFolder } from "../checkout/cleanup.ts";
import { git } from "../checkout/git.ts";
import { cliPath } from "../testing/cli.ts";
import { measure, printTable, sideBySide } from "./measure.ts";

const COMMITS_A_DAY = 10;
const rounds = Number(process.env.ROUNDS ?? 3);

const rows = [];
for (const source of process.argv.slice(2)) {
  const row = await withTempFolder(async (folder) => {
    const [cwd, cache, yesterday] = ["clone", "cache", "yesterday"].map((name) =>
      path.join(folder, name),
    ) as [string, string, string];
    await git(folder, ["clone", "--quiet", "--shared", path.resolve(source), cwd]);
    const head = await git(cwd, ["rev-parse", "HEAD"]);
    const mine = (cacheDir: string): string[] => [
      process.execPath,
      cliPath,
      "mine",
      "--json",
      "--cache-dir",
      cacheDir,
    ];
    await git(cwd, ["checkout", "--quiet", `HEAD~${COMMITS_A_DAY}`]);
    measure({ cwd, command: mine(yesterday) });
    await git(cwd, ["checkout", "--quiet", head]);

    const emptyCache = (): void => rmSync(cache, { recursive: true, force: true });
    const { log, cold, next } = sideBySide(
      {
        log: { cwd, command: ["git", "log", "-p", "--no-merges", "-n", "3000"] },
        cold: { cwd, command: mine(cache), prepare: emptyCache },
        next: { cwd, command: mine(cache), prepare: () => cpSync(yesterday, cache, { recursive: true }) },
      },
      rounds,
    );
    const ratios = [cold.cpuSeconds / log.cpuSeconds, next.cpuSeconds / cold.cpuSeconds];
    return [
      path.basename(source),
      log.cpuSeconds,
      cold.cpuSeconds,
      cold.wallSeconds,
      Math.round(cold.peakMb),
      next.cpuSeconds,
      ...ratios,
    ];
  });
  rows.push(row);
}
printTable(
  [
    "Repository",
    "git log CPU s",
    "Cold CPU s",
    "Cold wall s",
    "Peak MB",
    "Next day CPU s",
    "Cold ÷ git log",
    "Next day ÷ cold",
  ],
  rows,
);
