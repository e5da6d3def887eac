import type { Static } from "@sinclair/typebox";
import { closed } from "../schema.ts";

export const MonsterSettings = closed({});
export type MonsterSettings = Static<typeof MonsterSettings>;
