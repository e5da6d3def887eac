import { standings, type Standing } from "../../plans/reading.ts";

const isStanding = (value: unknown): value is Standing => standings.includes(value as Standing);

/** The share attained. What is unknown stays in the denominator, so a gap can never raise a score. */
export function metric(evidence: unknown): number | null {
  const all = (evidence as { standings?: unknown } | null)?.standings;
  if (!Array.isArray(all) || !all.every(isStanding) || all.every((standing) => standing === "unknown"))
    return null;
  return tally(all).attained / all.length;
}

export function tally(all: readonly Standing[]): Record<Standing, number> {
  const counts = { attained: 0, open: 0, rejected: 0, silenced: 0, unknown: 0 };
  for (const standing of all) counts[standing]++;
  return counts;
}
