import { boundaries } from "./boundaries.ts";
import { deprecations } from "./deprecations.ts";
import { deviants } from "./deviants.ts";
import { hazards } from "./hazards.ts";
import { helpers } from "./helpers.ts";
import { repeatedEdits } from "./history.ts";
import { leftovers } from "./leftovers.ts";
import type { Source } from "./source.ts";
import { stockRules } from "./stock.ts";
import { unawaited } from "./unawaited.ts";
import { wrappers } from "./wrappers.ts";

export const sources: readonly Source[] = [
  stockRules,
  unawaited,
  deviants,
  hazards,
  wrappers,
  boundaries,
  leftovers,
  repeatedEdits,
  helpers,
  deprecations,
];
