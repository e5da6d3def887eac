import type { MinerEvidence } from "../../workers/miner/evidence.ts";
import type { RefinerEvidence } from "../../workers/refiner/evidence.ts";
import type { Item, OutputRef } from "../../plans/items.ts";
import type { RunEvidence } from "./run-evidence.ts";

/** A mined rule or a finding that was delivered, as the latest run saw it. */
export interface ReportedItem<Fate extends string> extends Pick<OutputRef, "id" | "title" | "location"> {
  target: string;
  date: string;
  rule: string;
  fate: Fate;
}

export type MinedRule = ReportedItem<"open" | "rejected" | "merged" | "enabled" | "switched off">;
export type FiledFinding = ReportedItem<"open" | "fixed" | "silenced" | "dismissed">;

interface ItemUpdates<Fate> {
  created: { key: string; rule: string }[];
  fates: { key: string; fate: Fate }[];
}

/** Newest first. */
function follow<Evidence, Fate extends string>(
  runs: readonly RunEvidence<Evidence>[],
  updatesIn: (evidence: Evidence) => ItemUpdates<Fate>,
): ReportedItem<Fate | "open">[] {
  const items = new Map<string, ReportedItem<Fate | "open">>();
  for (const { target, targetId, date, evidence, delivered } of runs) {
    const { created, fates } = updatesIn(evidence);
    for (const { key, fate } of fates) {
      const known = items.get(`${targetId} ${key}`);
      if (known) known.fate = fate;
    }
    for (const { key, rule } of created) {
      const output = delivered.get(key);
      if (!output) continue;
      const { id, title, location } = output;
      items.set(`${targetId} ${key}`, { target, date, rule, fate: "open", id, title, location });
    }
  }
  return [...items.values()].reverse();
}

export function minedRules(runs: readonly RunEvidence<MinerEvidence>[]): MinedRule[] {
  const fateOf = ({ fate, enabled }: MinerEvidence["rules"][number]): MinedRule["fate"] => {
    if (fate !== "merged" || enabled === null) return fate;
    return enabled ? "enabled" : "switched off";
  };
  return follow(runs, ({ proposed, rules }) => ({
    created: proposed,
    fates: rules.map((rule) => ({ key: rule.key, fate: fateOf(rule) })),
  }));
}

export function findings(runs: readonly RunEvidence<RefinerEvidence>[]): FiledFinding[] {
  return follow(runs, ({ filed, findings: all }) => ({
    created: all.filter(({ key }) => filed.includes(key)),
    fates: all.flatMap(({ key, status }) => (status === "unknown" ? [] : { key, fate: status })),
  }));
}

/** A finding whose issue was rejected or expired still reproduces, but is no longer listed as open. */
export function withDismissals(all: readonly FiledFinding[], items: readonly Item[]): FiledFinding[] {
  const closed = items.filter(({ state }) => state === "rejected" || state === "expired");
  const locations = new Set(closed.map(({ location }) => location));
  return all.map((one) =>
    one.fate === "open" && locations.has(one.location) ? { ...one, fate: "dismissed" } : one,
  );
}
