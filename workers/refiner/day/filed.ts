import { Type, type Static } from "@sinclair/typebox";
import type { Item } from "../../../plans/items.ts";
import { matches } from "../../../plans/schema.ts";
import type { RefinerEvidence } from "../evidence.ts";
import type { Rerun } from "../protocol.ts";
import { Reproducer } from "../reproducer.ts";

/** What an issue stores about its finding. */
export const IssueData = Type.Object({
  version: Type.Literal(1),
  reproducer: Reproducer,
  /** Whether the config had the rule on. */
  enabled: Type.Boolean(),
});
export type IssueData = Static<typeof IssueData>;

export type Status = RefinerEvidence["findings"][number]["status"];

export interface Filed extends IssueData {
  item: Item;
}

export interface Rechecked extends Filed {
  status: Status;
  /** Its issue is closed as completed, and its bug was fixed and reproduces again. */
  cameBack?: boolean;
}

/** The newest issue under each key that holds a reproducer. */
export function filedFindings(items: readonly Item[]): Filed[] {
  const filed = items
    .filter(({ state }) => state !== "withdrawn")
    .toSorted((a, b) => a.number - b.number)
    .flatMap((item) => {
      const data: unknown = item.data;
      return item.kind === "issue" && matches(IssueData, data) ? [{ ...data, item }] : [];
    });
  return [...new Map(filed.map((each) => [each.item.key, each])).values()];
}

/** Switching a rule off fixes nothing, whatever it then does with the reproducer. */
export function statusOf({ enabled }: Filed, rerun: Rerun | undefined): Status {
  if (!rerun || rerun.status === "unknown") return "unknown";
  if (rerun.status === "silenced" || (enabled && !rerun.enabled && !rerun.lacksConfig)) return "silenced";
  return rerun.status === "passes" ? "fixed" : "open";
}

/** An issue that is open and still stands. */
export const isOutstanding = ({ item, status }: Rechecked): boolean =>
  item.state === "open" && (status === "open" || status === "unknown");
