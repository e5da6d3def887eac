import type { Static } from "@sinclair/typebox";
import { closed } from "../schema.ts";

export const ScanSettings = closed({});
export type ScanSettings = Static<typeof ScanSettings>;
