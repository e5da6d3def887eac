import type { CommandSpec } from "../command.ts";

export const scanCommands: CommandSpec[] = [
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
];
