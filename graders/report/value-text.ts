import { outcomes } from "../definitions.ts";
import type { Series } from "../series.ts";
import type { BuiltInProfile } from "../../plans/declaration.ts";
import { plural } from "../../prompts/markdown.ts";
import { percent, shortName } from "./wording.ts";

const within = (worker: BuiltInProfile): string => `${outcomes[worker].maturationDays} days`;

const meanings = new Map([
  ["eslint-miner", `of its rules in force after ${within("eslint-miner")}`],
  ["eslint-refiner", `of its findings fixed in ${within("eslint-refiner")}`],
  ["eslint-monster", `of assigned debt fixed in ${within("eslint-monster")}`],
]);

export interface ValueText {
  name: string;
  /** Undefined while nothing has a value. */
  score?: string;
  meaning: string;
  basis: string;
  caution?: string;
}

/** One worker's value in words, for the terminal and the page alike. */
export function valueText({
  worker,
  replay,
  mean,
  opportunities,
  mature,
  baseline,
  runs,
}: Series): ValueText {
  const name = shortName(worker);
  const caution = replay.kind === "unavailable" ? `Only stored grades are shown. ${replay.why}` : undefined;
  if (mean === null) {
    const basis = runs > 0 ? "A run gets a value when a later one has seen what became of its work." : "";
    return {
      name,
      meaning: replay.kind === "no_runs" ? "has not run yet" : "has no value yet",
      basis,
      caution,
    };
  }
  const before = baseline === null ? "" : ` Before adoption: ${percent(baseline)}.`;
  const basis = `Mean of ${plural(opportunities, "run")}, ${mature} final.${before}`;
  return { name, score: percent(mean), meaning: meanings.get(worker) ?? "attained", basis, caution };
}
