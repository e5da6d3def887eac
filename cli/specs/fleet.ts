import type { CommandSpec } from "../command.ts";
import { dayOptions } from "./day.ts";

export const fleetCommands: CommandSpec[] = [
  {
    usage: "orchestrate",
    summary: "choose today's repositories from a fleet, and run the factory on each",
    options: [
      ["--dry-run", "show the plan and change nothing"],
      ["--clones <dir>", "the fleet is the clones in this folder"],
      ["--repo <owner/name>", "start the dispatcher of this control repository on GitHub"],
      ["--target <owner/name>", "only this repository"],
      ["--max-repos <n>", "serve fewer repositories than the settings allow"],
      ...dayOptions,
    ],
    examples: ["orchestrate --clones ../clones --dry-run", "orchestrate --clones ../clones --max-repos 2"],
    load: () => import("../commands/orchestrate.ts"),
  },
];
