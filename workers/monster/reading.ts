import type { Reading } from "../../plans/reading.ts";
import type { MonsterEvidence } from "./evidence.ts";

export function readEvidence({ commit, verdict, assigned, ...gone }: MonsterEvidence): Reading {
  const [fixed, silenced] = [new Set(gone.fixed), new Set(gone.silenced)];
  return {
    commit,
    assigned: assigned.map(({ item, fingerprints }) => ({ item, subjects: [...fingerprints] })),
    standingOf(fingerprint) {
      if (verdict !== "clean" && verdict !== "findings") return "unknown";
      if (silenced.has(fingerprint)) return "silenced";
      return fixed.has(fingerprint) ? "attained" : "open";
    },
  };
}
