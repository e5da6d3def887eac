import type { MinerEvidence, MonsterEvidence, RefinerEvidence } from "../../plans/evidence.ts";
import type { Intent } from "../../plans/intents.ts";
import { matches, type Json } from "../../plans/schema.ts";
import type { RuleData } from "../../workers/miner/proposals.ts";
import { evidenceIds, ItemRecord } from "../../workers/monster/record.ts";
import { IssueData } from "../../workers/refiner/day/filed.ts";

/** The built-in engine's observations stand. What this run proposed is what the agent staged, and no more. */
export function credit(profile: string, observed: Json, intents: readonly Intent[]): Json {
  const filed = intents.flatMap((intent) =>
    "key" in intent && intent.key && intent.data ? [{ key: intent.key, data: intent.data as unknown }] : [],
  );
  switch (profile) {
    case "eslint-miner":
      return {
        ...(observed as MinerEvidence),
        proposed: filed.map(({ key, data }) => ({ key, rule: (data as RuleData).rule })),
      };
    case "eslint-refiner": {
      const evidence = observed as RefinerEvidence;
      const today = filed.flatMap(({ key, data }) =>
        matches(IssueData, data)
          ? [{ key, rule: data.reproducer.rule, kind: data.reproducer.kind, status: "open" }]
          : [],
      );
      const earlier = evidence.findings.filter(({ key }) => !evidence.filed.includes(key));
      return { ...evidence, filed: today.map(({ key }) => key), findings: [...earlier, ...today] };
    }
    default:
      return {
        ...(observed as MonsterEvidence),
        assigned: filed.flatMap(({ key, data }) =>
          matches(ItemRecord, data) ? [{ item: key, fingerprints: evidenceIds(data.files) }] : [],
        ),
      };
  }
}
