import type { Static } from "@sinclair/typebox";
import { closed } from "../schema.ts";

export const LedgerSettings = closed({});
export type LedgerSettings = Static<typeof LedgerSettings>;
