import type { CommandSpec } from "../command.ts";
import { dayCommands } from "./day.ts";
import { fleetCommands } from "./fleet.ts";
import { githubCommands } from "./github.ts";
import { graderCommands } from "./graders.ts";
import { queueCommands } from "./queue.ts";
import { workflowCommands } from "./workflows.ts";
import { workingTreeCommands } from "./working-tree.ts";

export const commands: CommandSpec[] = [
  ...dayCommands,
  ...workingTreeCommands,
  ...graderCommands,
  ...queueCommands,
  ...githubCommands,
  ...fleetCommands,
  ...workflowCommands,
];
