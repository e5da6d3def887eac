import type { CommandSpec } from "../command.ts";

export const dayOptions: [string, string][] = [
  ["--date <YYYY-MM-DD>", "the factory day (default: today, in UTC)"],
  ["--mode <mode>", "review or live; it can only narrow what the settings allow"],
];

export const dayCommands: CommandSpec[] = [
  {
    usage: "run",
    summary: "run one factory day on the committed HEAD; nothing in your tree changes",
    options: dayOptions,
    examples: ["run", "run --json", "-C ../app run --date 2027-01-31"],
    load: () => import("../commands/run.ts"),
  },
  {
    usage: "show [id]",
    summary: "read an output, or list them all",
    examples: ["show", "show 3"],
    load: () => import("../commands/show.ts"),
  },
  {
    usage: "apply <id>",
    summary: "make a pull request into a new branch",
    examples: ["apply 3"],
    load: () => import("../commands/apply.ts"),
  },
  {
    usage: "dismiss <id>",
    summary: "say no to an output, so that it is not proposed again",
    examples: ["dismiss 3"],
    load: () => import("../commands/dismiss.ts"),
  },
  {
    usage: "reopen <id>",
    summary: "undo a dismissal, or reopen a closed output",
    examples: ["reopen 3"],
    load: () => import("../commands/reopen.ts"),
  },
];
