import type { CommandSpec } from "../command.ts";

const onGitHub: [string, string] = ["--repo <owner/name>", "read the factory on GitHub, not the local one"];
const evidenceAt: [string, string] = [
  "--evidence-at <time>",
  "look at nothing later than this (default: now)",
];

export const graderCommands: CommandSpec[] = [
  {
    usage: "report",
    summary: "say what each worker has achieved, and write it as one HTML page",
    options: [
      ["--out <file>", "write the page here instead of under .git"],
      ["--target <owner/name>", "cover one repository of a fleet"],
      evidenceAt,
      onGitHub,
    ],
    examples: ["report", "report --out report.html", "report --repo acme/app --json"],
    load: () => import("../commands/report.ts"),
  },
  {
    usage: "grade <run>",
    summary: "grade one worker run by what has happened since",
    options: [evidenceAt, onGitHub],
    examples: [
      "grade 1798902000000123",
      "grade 9876543210 --repo acme/app --evidence-at 2027-03-01T00:00:00Z",
    ],
    load: () => import("../commands/grade.ts"),
  },
  {
    usage: "adopt",
    summary: "freeze each worker's evaluator, once its workflow is committed",
    options: [
      ["--again", "replace the frozen evaluators with a new generation"],
      ["--repo <owner/name>", "the repository's name (default: that of its origin)"],
    ],
    examples: ["adopt"],
    load: () => import("../commands/adopt.ts"),
  },
  {
    usage: "grade-this-run",
    summary: "grade the workflow run that this step belongs to",
    options: [["--out <dir>", "where to write grader_results.json"]],
    hidden: true,
    load: () => import("../commands/grade-this-run.ts"),
  },
];
