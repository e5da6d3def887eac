import { lawRepairs } from "./by-law.ts";
import { unusedDirective } from "./directives.ts";
import { explicitAny } from "./explicit-any.ts";
import type { Repair } from "./repair.ts";
import { unused } from "./unused.ts";

/** In the order of their commits. Dead code goes first, so that nothing is repaired and then deleted. */
export const repairs: readonly Repair[] = [unused, ...lawRepairs, explicitAny, unusedDirective];

export const repairFor = (rule: string): Repair | undefined => repairs.find(({ rules }) => rules.test(rule));
