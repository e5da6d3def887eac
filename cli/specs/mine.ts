import type { CommandSpec } from "../command.ts";

export const mineCommands: CommandSpec[] = [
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
];
