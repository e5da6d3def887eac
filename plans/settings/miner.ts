import type { Static } from "@sinclair/typebox";
import { closed } from "../schema.ts";

export const MinerSettings = closed({});
export type MinerSettings = Static<typeof MinerSettings>;
