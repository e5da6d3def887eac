import type { Static } from "@sinclair/typebox";
import { closed } from "../schema.ts";

export const RefinerSettings = closed({});
export type RefinerSettings = Static<typeof RefinerSettings>;
