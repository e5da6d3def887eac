import { setTimeout } from "node:timers/promises";
import type { Clock } from "./host.ts";

export const systemClock: Clock = { now: Date.now, sleep: (ms) => setTimeout(ms) };
