import type { CommandSpec } from "../command.ts";

export const mineCommands: CommandSpec[] = [];
