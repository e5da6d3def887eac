import type { CommandSpec } from "../command.ts";

export const scanCommands: CommandSpec[] = [
  {
    usage: "scan",
    summary: "lint the working tree with the repository's own ESLint; exit 0 clean, 1 findings, 2 failed",
    options: [["--no-cache", "lint every file afresh, and store nothing"]],
    examples: ["scan", "scan --json"],
    load: () => import("../commands/scan.ts"),
  },
];
