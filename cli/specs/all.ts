import type { CommandSpec } from "../command.ts";
import { dayCommands } from "./day.ts";
import { fleetCommands } from "./fleet.ts";
import { githubCommands } from "./github.ts";
import { graderCommands } from "./graders.ts";
import { mineCommands } from "./mine.ts";
import { queueCommands } from "./queue.ts";
import { refineCommands } from "./refine.ts";
import { scanCommands } from "./scan.ts";
import { workflowCommands } from "./workflows.ts";

export const commands: CommandSpec[] = [
  ...dayCommands,
  ...scanCommands,
  ...mineCommands,
  ...refineCommands,
  ...graderCommands,
  ...queueCommands,
  ...githubCommands,
  ...fleetCommands,
  ...workflowCommands,
];
