import type { CommandSpec } from "../command.ts";

const repo: [string, string] = [
  "--repo <owner/name>",
  "the repository on GitHub (default: that of the origin)",
];

export const githubCommands: CommandSpec[] = [
  {
    usage: "doctor",
    summary: "check that the factory can run on GitHub; exit 1 if it cannot",
    options: [repo],
    examples: ["doctor", "doctor --repo acme/app --json"],
    load: () => import("../commands/doctor.ts"),
  },
  {
    usage: "launch [dispatcher]",
    summary: "start the dispatcher on GitHub Actions now",
    options: [repo, ["--ref <name>", "the branch or tag whose workflows run (default: the default branch)"]],
    examples: ["launch", "launch --repo acme/app --ref try-the-factory"],
    load: () => import("../commands/launch.ts"),
  },
];
