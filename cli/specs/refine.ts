import type { CommandSpec } from "../command.ts";

export const refineCommands: CommandSpec[] = [];
