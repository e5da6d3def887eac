import type { Report } from "./report.ts";
import { plural } from "../../prompts/markdown.ts";
import { percent, shortName } from "./wording.ts";

export interface ValueText {
  name: string;
  /** Undefined while nothing has a value. */
  score?: string;
  meaning: string;
  basis: string;
  caution?: string;
}

/** One worker's value in words, for the terminal and the page alike. */
export function valueText(series: Report["workers"][number]): ValueText {
  const { worker, replay, mean, opportunities, mature, baseline, runs, meaning } = series;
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
  return { name, score: percent(mean), meaning, basis, caution };
}
