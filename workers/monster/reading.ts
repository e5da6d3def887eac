import type { Reading } from "../../plans/reading.ts";
import type { MonsterEvidence } from "./evidence.ts";

export function readEvidence({ commit, verdict, assigned, ...gone }: MonsterEvidence): Reading {
  const [fixed, silenced, unknown] = [new Set(gone.fixed), new Set(gone.silenced), new Set(gone.unknown)];
  return {
    commit,
    assigned: assigned.map(({ item, fingerprints }) => ({ item, subjects: [...fingerprints] })),
    standingOf(fingerprint) {
      if (verdict !== "clean" && verdict !== "findings" && !gone.unknown) return "unknown";
      if (silenced.has(fingerprint)) return "silenced";
      if (fixed.has(fingerprint)) return "attained";
      return unknown.has(fingerprint) ? "unknown" : "open";
    },
  };
}
