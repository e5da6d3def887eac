import type { CommandSpec } from "../command.ts";

export const refineCommands: CommandSpec[] = [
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
