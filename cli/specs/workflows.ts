import type { CommandSpec } from "../command.ts";

const step = (name: string, summary: string, load: CommandSpec["load"]): CommandSpec => ({
  usage: `actions ${name}`,
  summary,
  hidden: true,
  load,
});

export const workflowCommands: CommandSpec[] = [
  {
    usage: "init",
    summary:
      "set the factory up on GitHub Actions: write its settings and workflow sources, and compile them",
    options: [
      ["--repo <owner/name>", "the repository on GitHub (default: the origin)"],
      ["--mode <mode>", "review or live (default: as set before; else asked on a terminal; else review)"],
    ],
    examples: ["init", "init --repo acme/shop --mode live"],
    load: () => import("../commands/init.ts"),
  },
  {
    usage: "compile [workflow...]",
    summary: "turn each workflow source into its lock file, and vendor this build for them to run",
    options: [
      ["--dry-run", "write nothing; only check the sources and say what is stale"],
      ["--check", "as --dry-run, and exit 1 if anything is stale"],
    ],
    examples: ["compile", "compile eslint-miner --dry-run", "compile --check"],
    load: () => import("../commands/compile.ts"),
  },
  step(
    "dispatch",
    "admit today's work and start the workers",
    () => import("../commands/actions/dispatch.ts"),
  ),
  step(
    "activate",
    "check this run's assignment and write its briefing",
    () => import("../commands/actions/activate.ts"),
  ),
  step(
    "install",
    "install the dependencies of the repository to work on",
    () => import("../commands/actions/install.ts"),
  ),
  step("work", "do the briefed work and stage its proposals", () => import("../commands/actions/work.ts")),
  step(
    "settle",
    "check, deliver and verify what this run staged",
    () => import("../commands/actions/settle.ts"),
  ),
];
