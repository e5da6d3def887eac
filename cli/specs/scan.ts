import type { CommandSpec } from "../command.ts";

export const scanCommands: CommandSpec[] = [];
