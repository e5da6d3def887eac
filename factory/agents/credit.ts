import type { MinerEvidence, MonsterEvidence, RefinerEvidence } from "../../plans/evidence.ts";
import type { Intent } from "../../plans/intents.ts";
import { matches, type Json } from "../../plans/schema.ts";
import type { RuleData } from "../../workers/miner/proposals.ts";
import { evidenceIds, ItemRecord } from "../../workers/monster/record.ts";
import { IssueData } from "../../workers/refiner/day/filed.ts";

/** The built-in engine's observations stand. What this run proposed is what the agent staged, and no more. */
export function credit(profile: string, observed: Json, intents: readonly Intent[]): Json {
  if (profile === "eslint-miner") return creditMiner(observed as MinerEvidence, intents);
  if (profile === "eslint-refiner") return creditRefiner(observed as RefinerEvidence, intents);
  return creditMonster(observed as MonsterEvidence, intents);
}

/** The new items that hold trusted data. Delivery files only the first of a kind under one key. */
function newItems(intents: readonly Intent[]): { key: string; data: unknown }[] {
  return intents
    .flatMap((intent) =>
      "key" in intent && intent.key && intent.data
        ? { type: intent.type, key: intent.key, data: intent.data }
        : [],
    )
    .filter(
      (item, index, all) =>
        all.findIndex(({ type, key }) => type === item.type && key === item.key) === index,
    );
}

function creditMiner(observed: MinerEvidence, intents: readonly Intent[]): MinerEvidence {
  const proposed = newItems(intents).map(({ key, data }) => ({ key, rule: (data as RuleData).rule }));
  return { ...observed, proposed };
}

function creditRefiner(observed: RefinerEvidence, intents: readonly Intent[]): RefinerEvidence {
  const today = newItems(intents).flatMap(({ key, data }) =>
    matches(IssueData, data)
      ? { key, rule: data.reproducer.rule, kind: data.reproducer.kind, status: "open" as const }
      : [],
  );
  const earlier = observed.findings.filter(({ key }) => !observed.filed.includes(key));
  return { ...observed, filed: today.map(({ key }) => key), findings: [...earlier, ...today] };
}

function creditMonster(observed: MonsterEvidence, intents: readonly Intent[]): MonsterEvidence {
  const created = newItems(intents).flatMap(({ key, data }) =>
    matches(ItemRecord, data) ? { item: key, fingerprints: evidenceIds(data.files) } : [],
  );
  // Only an accepted proposal carries data, and so can add findings to an issue.
  const grown = observed.assigned.filter(({ item }) =>
    intents.some((intent) => "issue_number" in intent && intent.issue_number === item && "data" in intent),
  );
  return { ...observed, assigned: [...created, ...grown] };
}
