import type { CommandSpec } from "../command.ts";

export const queueCommands: CommandSpec[] = [];
