import picomatch from "picomatch";
import { rulesFor } from "../../checkout/scan/result.ts";
import { scanCommit } from "../../checkout/scan/scan-commit.ts";
import type { Item } from "../../plans/items.ts";
import type { MissionContext } from "../mission.ts";
import type { MinerEvidence } from "./evidence.ts";

/** Stored with each rule's pull request. */
export type RuleData = { version: 1; rule: string; name?: string; files?: string[] };

export function dataOf({ data, title }: Item): RuleData {
  const stored = data as Partial<RuleData> | null | undefined;
  return { ...stored, version: 1, rule: typeof stored?.rule === "string" ? stored.rule : title };
}

/** What became of the rules proposed so far. Only a merged rule needs a scan, which is usually cached. */
export async function fatesOf(context: MissionContext, proposals: Item[]): Promise<MinerEvidence["rules"]> {
  const { source, commit, settings, checkout } = context;
  const scan = proposals.some(({ state }) => state === "merged")
    ? await scanCommit(source, commit, settings.scan, checkout)
    : undefined;
  return proposals.map((item) => {
    const { rule, files = ["**"] } = dataOf(item);
    // A proposal that a bot closed is still unanswered.
    const state = item.closedByBot ? "open" : item.state;
    const fate = state === "open" || state === "merged" ? state : "rejected";
    if (fate !== "merged" || !scan) return { key: item.key, rule, fate, enabled: null };
    const inScope = picomatch(files, { dot: true });
    const isOn = Object.keys(scan.linted).some((file) => inScope(file) && rulesFor(scan, file)?.[rule]);
    return { key: item.key, rule, fate, enabled: isOn || (scan.verdict === "failed" ? null : false) };
  });
}
