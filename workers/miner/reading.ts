import type { Reading, Standing } from "../../plans/reading.ts";
import type { MinerEvidence } from "./evidence.ts";

export function readEvidence({ commit, proposed, rules }: MinerEvidence): Reading {
  const standing = ({ fate, enabled }: MinerEvidence["rules"][number]): Standing => {
    if (fate !== "merged") return fate === "rejected" ? "rejected" : "open";
    if (enabled === null) return "unknown";
    return enabled ? "attained" : "silenced";
  };
  const standings = new Map(rules.map((rule) => [rule.key, standing(rule)]));
  return {
    commit,
    assigned: proposed.map(({ key }) => ({ item: key, subjects: [key] })),
    standingOf: (key) => standings.get(key) ?? "unknown",
  };
}
