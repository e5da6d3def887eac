import type { Reading } from "../../plans/reading.ts";
import type { RefinerEvidence } from "./evidence.ts";

export function readEvidence({ commit, filed, findings }: RefinerEvidence): Reading {
  const standings = new Map(
    findings.map(({ key, status }) => [key, status === "fixed" ? ("attained" as const) : status]),
  );
  return {
    commit,
    assigned: filed.map((key) => ({ item: key, subjects: [key] })),
    standingOf: (key) => standings.get(key) ?? "unknown",
  };
}
