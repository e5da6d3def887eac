import type { MonsterEvidence } from "../../plans/evidence.ts";
import { groupBy } from "../../plans/group-by.ts";
import type { Backlog } from "./backlog.ts";
import type { Debt } from "./debt.ts";

/** Keeps the evidence within its size limit. */
const LISTED_GROUPS = 600;

/** What became of the findings of open and recent items. */
export function outcomesOf({ tracked }: Backlog): Pick<MonsterEvidence, "fixed" | "silenced"> {
  const recent = tracked.filter((entry) => entry.recent).map(({ progress }) => progress);
  const silenced = new Set(recent.flatMap((progress) => progress.silenced.map(({ id }) => id)));
  const fixed = new Set(recent.flatMap((progress) => progress.fixed).filter((id) => !silenced.has(id)));
  return { fixed: [...fixed], silenced: [...silenced] };
}

/** The counts add up to the scan's. Past the largest groups, a rule's owners are summed. */
export function debtRows({ groups }: Debt): MonsterEvidence["debt"] {
  const rows = [...groups.values()]
    .map(({ rule, owner, findings }) => ({ rule, owner, count: findings.length }))
    .sort((a, b) => b.count - a.count);
  const summed = [...groupBy(rows.slice(LISTED_GROUPS), ({ rule }) => rule)].map(([rule, own]) => ({
    rule,
    owner: "(others)",
    count: own.reduce((sum, { count }) => sum + count, 0),
  }));
  return [...rows.slice(0, LISTED_GROUPS), ...summed];
}
