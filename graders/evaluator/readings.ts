import type { BuiltInProfile } from "../../plans/declaration.ts";
import type { MinerEvidence, MonsterEvidence, RefinerEvidence } from "../../plans/evidence.ts";
import type { ItemName } from "../delivered.ts";
import type { Standing } from "./metric.ts";

/** One run's evidence, in terms that all workers share. A subject is a rule, a finding or a diagnostic. */
export interface Reading {
  commit: string;
  /** What the run put before the team, by the output that carries it. */
  offers: { item: ItemName; subjects: string[] }[];
  /** How a subject that an earlier run offered stands at `commit`. */
  standingOf(subject: string): Standing;
}

function readMiner({ commit, proposed, rules }: MinerEvidence): Reading {
  const standing = ({ fate, enabled }: MinerEvidence["rules"][number]): Standing => {
    if (fate !== "merged") return fate === "rejected" ? "rejected" : "open";
    if (enabled === null) return "unknown";
    return enabled ? "attained" : "silenced";
  };
  const standings = new Map(rules.map((rule) => [rule.key, standing(rule)]));
  return {
    commit,
    offers: proposed.map(({ key }) => ({ item: key, subjects: [key] })),
    standingOf: (key) => standings.get(key) ?? "unknown",
  };
}

function readRefiner({ commit, filed, findings }: RefinerEvidence): Reading {
  const standings = new Map(
    findings.map(({ key, status }) => [key, status === "fixed" ? ("attained" as const) : status]),
  );
  return {
    commit,
    offers: filed.map((key) => ({ item: key, subjects: [key] })),
    standingOf: (key) => standings.get(key) ?? "unknown",
  };
}

function readMonster({ commit, verdict, assigned, ...gone }: MonsterEvidence): Reading {
  const [fixed, silenced] = [new Set(gone.fixed), new Set(gone.silenced)];
  return {
    commit,
    offers: assigned.map(({ item, fingerprints }) => ({ item, subjects: [...fingerprints] })),
    standingOf(fingerprint) {
      if (verdict !== "clean" && verdict !== "findings") return "unknown";
      if (silenced.has(fingerprint)) return "silenced";
      return fixed.has(fingerprint) ? "attained" : "open";
    },
  };
}

const readers = { "eslint-miner": readMiner, "eslint-refiner": readRefiner, "eslint-monster": readMonster };

/** Undefined if there is no evidence, or it has the wrong shape. The script has no room for a validator. */
export function readEvidence(worker: BuiltInProfile, evidence: unknown): Reading | undefined {
  try {
    return readers[worker](evidence as never);
  } catch (error) {
    if (error instanceof TypeError) return undefined;
    throw error;
  }
}
