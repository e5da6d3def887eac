import type { CommandSpec } from "../command.ts";

export const dayCommands: CommandSpec[] = [];
