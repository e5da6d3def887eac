import { Type, type Static } from "@sinclair/typebox";
import { groupBy } from "../../plans/group-by.ts";
import { oneOf } from "../../plans/schema.ts";
import type { Backlog } from "./backlog.ts";
import type { Debt } from "./debt.ts";

const strings = Type.Array(Type.String());

export const MonsterEvidence = Type.Object({
  commit: Type.String(),
  verdict: oneOf(["clean", "findings", "failed"]),
  /** The owner is empty for unowned files. After a failed scan the counts may be too low. */
  debt: Type.Array(Type.Object({ rule: Type.String(), owner: Type.String(), count: Type.Integer() })),
  /** Set if the scan failed on so few files that its counts still show the trend. */
  countable: Type.Optional(Type.Boolean()),
  /**
   * Findings that this run newly put in an issue or a pull request, by ids that stay the same on later days.
   * `item` is the key of a new output, or the number of an updated issue.
   */
  assigned: Type.Array(
    Type.Object({ item: Type.Union([Type.String(), Type.Integer()]), fingerprints: strings }),
  ),
  /** Findings of open items and of the last 35 days that are shown to be really gone. */
  fixed: strings,
  /** Those that are now disabled, ignored or suppressed. */
  silenced: strings,
  /** Those that could not be judged. Without this list, none could be after a failed scan. */
  unknown: Type.Optional(strings),
});
export type MonsterEvidence = Static<typeof MonsterEvidence>;

/** Keeps the evidence within its size limit. */
const LISTED_GROUPS = 600;

/** What became of the findings of open and recent items. */
export function outcomesOf({ tracked }: Backlog): Pick<MonsterEvidence, "fixed" | "silenced" | "unknown"> {
  const recent = tracked.filter((entry) => entry.recent).map(({ progress }) => progress);
  const silenced = new Set(recent.flatMap((progress) => progress.silenced.map(({ id }) => id)));
  const fixed = new Set(recent.flatMap((progress) => progress.fixed).filter((id) => !silenced.has(id)));
  return {
    fixed: [...fixed],
    silenced: [...silenced],
    unknown: recent.flatMap(({ unknown, outOfScope }) => [...unknown, ...outOfScope]),
  };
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
