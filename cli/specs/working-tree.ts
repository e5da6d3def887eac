import type { CommandSpec } from "../command.ts";

export const workingTreeCommands: CommandSpec[] = [
  {
    usage: "scan",
    summary: "lint the working tree with the repository's own ESLint; exit 0 clean, 1 findings, 2 failed",
    options: [
      ["--all", "list every diagnostic, not only the first 20"],
      ["--sarif [file]", "write SARIF 2.1.0 to a file, or print it"],
      ["--no-cache", "lint every file afresh, and store nothing"],
    ],
    examples: ["scan", "scan --json", "scan --sarif eslint.sarif"],
    load: () => import("../commands/scan.ts"),
  },
  {
    usage: "mine",
    summary: "list the conventions that history and code show, as ESLint rules, best first",
    options: [
      ["--out <dir>", "write each rule to this folder, as a module that needs no package"],
      ["--limit <n>", "list at most this many rules (default: 10)"],
    ],
    examples: ["mine", "mine --limit 3 --out /tmp/rules", "mine --json"],
    load: () => import("../commands/mine.ts"),
  },
  {
    usage: "refine",
    summary: "find bugs in ESLint rules, each with a reproducer; exit 1 if there are any",
    options: [
      ["--rule <id>", "one rule, by its id or its file; by default all that this repository defines"],
      ["--examples <file>", "JSON with RuleTester's valid and invalid, or a test file; needs --rule"],
      ["--seconds <n>", "the time budget for each rule (default: 2.2)"],
      ["--seed <n>", "another seed tries other variants (default: 1)"],
    ],
    examples: [
      "refine",
      "refine --rule lib/rules/no-sleep.js --seconds 10",
      "refine --rule radix --examples radix.json --json",
    ],
    load: () => import("../commands/refine.ts"),
  },
];
