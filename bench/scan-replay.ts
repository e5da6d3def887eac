// npx tsx bench/scan-replay.ts FOLDER...
// Each folder is a clone that `eslint .` lints, installed at origin/HEAD. Its working tree is overwritten.
// Plain ESLint's answers are kept in FOLDER.answers. $COMMITS is how many commits to replay.
import { deepStrictEqual } from "node:assert";
import { readFileSync, realpathSync, rmSync } from "node:fs";
import path from "node:path";
import type { ScanResult } from "../checkout/scan/working-tree.ts";
import { cliPath } from "../testing/cli.ts";
import { linesOf } from "../testing/eslint.ts";
import { measure, median, printTable } from "./measure.ts";
import { gitIn, lastCommits, moveTo, plainAnswer, type Answer } from "./replayed-commits.ts";

interface Step {
  plain: number;
  scan: number;
  /** The linted files that the commit changed. */
  edited: string[];
}

function assertSame(scan: ScanResult, { results }: Answer): void {
  const listed = (kind: "messages" | "suppressedMessages"): string[] =>
    linesOf({
      diagnostics: results.flatMap((one) => one[kind].map((found) => ({ ...found, file: one.filePath }))),
    });
  // The scan lists a file that does not parse apart.
  const unparsed = results
    .filter(({ messages }) => messages.some(({ fatal }) => fatal))
    .map(({ filePath }) => filePath);
  const parsed = listed("messages").filter((line) => !unparsed.some((file) => line.startsWith(`${file}:`)));
  deepStrictEqual(
    [
      scan.files,
      scan.unknown.map(({ file }) => file).sort(),
      linesOf(scan),
      linesOf({ diagnostics: scan.suppressedDiagnostics }),
    ],
    [results.length - unparsed.length, unparsed.sort(), parsed, listed("suppressedMessages")],
  );
}

function rowFor(root: string): (string | number)[] {
  const [answers, cache, output] = [`${root}.answers`, `${root}.cache`, `${root}.json`];
  const command = [process.execPath, cliPath, "scan", "--json", "--cache-dir", cache];
  rmSync(cache, { recursive: true, force: true });

  const steps: Step[] = [];
  let earlier = "";
  for (const commit of lastCommits(root, Number(process.env.COMMITS ?? 50)).reverse()) {
    const tree = moveTo(root, commit);
    const answer = plainAnswer(root, answers, tree);
    const seconds = measure({ cwd: root, command, output, exitCodes: [0, 1, 2] }).cpuSeconds;
    const result = JSON.parse(readFileSync(output, "utf8")) as ScanResult;
    assertSame(result, answer);
    const changed = earlier ? gitIn(root, "diff", "--name-only", earlier, tree).split("\n") : [];
    const edited = answer.results.map(({ filePath }) => filePath).filter((file) => changed.includes(file));
    if (earlier) steps.push({ plain: answer.cpuSeconds, scan: seconds, edited });
    earlier = tree;
    console.error(
      commit.slice(0, 7),
      `${edited.length} edited, ${result.reused} of ${result.files} reused`,
      answer.cpuSeconds.toFixed(1),
      seconds.toFixed(1),
    );
  }

  const ofSource = steps.filter(({ edited }) => edited.length > 0);
  const speedUps = (some: Step[]): number[] => some.map(({ plain, scan: ours }) => plain / ours);
  return [
    path.basename(root),
    steps.length,
    median(speedUps(steps)),
    ofSource.length,
    median(speedUps(ofSource)),
    Math.min(...speedUps(steps)),
  ];
}

printTable(
  [
    "Repository",
    "Equal scans",
    "Median speed-up",
    "Commits that edit source",
    "Their median speed-up",
    "Least speed-up",
  ],
  process.argv.slice(2).map((folder) => rowFor(realpathSync(folder))),
);
