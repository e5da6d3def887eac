import type { Series } from "../../graders/series.ts";
import { plural } from "../../prompts/markdown.ts";
import { percent, shortName } from "./wording.ts";

const measures = new Map([
  ["eslint-miner", { of: "of proposed rules are merged and on", unit: "rule" }],
  ["eslint-refiner", { of: "of reported rule bugs are fixed", unit: "run" }],
  ["eslint-monster", { of: "of assigned debt is really gone", unit: "run" }],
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
  const { of, unit } = measures.get(worker) ?? { of: "attained", unit: "run" };
  const before = baseline === null ? "" : ` Before adoption: ${percent(baseline)}.`;
  const basis = `Mean of ${plural(opportunities, unit)}, ${mature} final.${before}`;
  return { name, score: percent(mean), meaning: of, basis, caution };
}
