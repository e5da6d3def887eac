import type { Static } from "@sinclair/typebox";
import { closed } from "../schema.ts";

export const EngineSettings = closed({});
export type EngineSettings = Static<typeof EngineSettings>;
