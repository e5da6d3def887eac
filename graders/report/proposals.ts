import type { MinerEvidence, RefinerEvidence } from "../../plans/evidence.ts";
import type { Item, OutputRef } from "../../plans/items.ts";
import type { Sighting } from "./sightings.ts";

/** A mined rule or a finding that was delivered, as the latest run saw it. */
export interface Proposal<Fate extends string> extends Pick<OutputRef, "id" | "title" | "location"> {
  target: string;
  date: string;
  rule: string;
  fate: Fate;
}

export type MinedRule = Proposal<"open" | "rejected" | "merged" | "enabled" | "switched off">;
export type Finding = Proposal<"open" | "fixed" | "silenced" | "dismissed">;

interface News<Fate> {
  offered: { key: string; rule: string }[];
  fates: { key: string; fate: Fate }[];
}

/** Newest first. */
function follow<Evidence, Fate extends string>(
  sightings: readonly Sighting<Evidence>[],
  newsIn: (evidence: Evidence) => News<Fate>,
): Proposal<Fate | "open">[] {
  const proposals = new Map<string, Proposal<Fate | "open">>();
  for (const { target, targetId, date, evidence, delivered } of sightings) {
    const { offered, fates } = newsIn(evidence);
    for (const { key, fate } of fates) {
      const known = proposals.get(`${targetId} ${key}`);
      if (known) known.fate = fate;
    }
    for (const { key, rule } of offered) {
      const output = delivered.get(key);
      if (!output) continue;
      const { id, title, location } = output;
      proposals.set(`${targetId} ${key}`, { target, date, rule, fate: "open", id, title, location });
    }
  }
  return [...proposals.values()].reverse();
}

export function minedRules(sightings: readonly Sighting<MinerEvidence>[]): MinedRule[] {
  const fateOf = ({ fate, enabled }: MinerEvidence["rules"][number]): MinedRule["fate"] => {
    if (fate !== "merged" || enabled === null) return fate;
    return enabled ? "enabled" : "switched off";
  };
  return follow(sightings, ({ proposed, rules }) => ({
    offered: proposed,
    fates: rules.map((rule) => ({ key: rule.key, fate: fateOf(rule) })),
  }));
}

export function findings(sightings: readonly Sighting<RefinerEvidence>[]): Finding[] {
  return follow(sightings, ({ filed, findings: all }) => ({
    offered: all.filter(({ key }) => filed.includes(key)),
    fates: all.flatMap(({ key, status }) => (status === "unknown" ? [] : { key, fate: status })),
  }));
}

/** A bug that the team said no to still reproduces, but is no longer theirs to look at. */
export function withDismissals(all: readonly Finding[], items: readonly Item[]): Finding[] {
  const closed = items.filter(({ state }) => state === "rejected" || state === "expired");
  const locations = new Set(closed.map(({ location }) => location));
  return all.map((one) =>
    one.fate === "open" && locations.has(one.location) ? { ...one, fate: "dismissed" } : one,
  );
}
