import type { Scan } from "../../../checkout/scan/result.ts";
import { groupBy } from "../../../plans/group-by.ts";
import type { Place } from "../finding.ts";

const MOST_FILES = 12;
const SMALLEST_CLUSTER = 8;
const MOST_CLUSTERS = 5;
const MOST_REASONS = 4;

/** Largest group first. Items without a key are left out. */
function grouped<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string | null | undefined,
): [string, Item[]][] {
  const groups = groupBy(items, (item) => keyOf(item) ?? "");
  groups.delete("");
  return [...groups].sort((a, b) => b[1].length - a[1].length);
}

const crashesIn = ({ unknown }: Scan): { file: string; ruleId: string | undefined }[] =>
  unknown
    .filter(({ reason }) => reason === "crashed")
    .map(({ file, detail }) => ({ file, ruleId: /Rule: "(.+?)"/.exec(detail)?.[1] }));

/** The files on which a rule crashed, then those where it offers a fix, then those that it reports. */
export function filesReportedBy(scan: Scan, rule: string): string[] {
  const reports = [...scan.diagnostics, ...scan.suppressedDiagnostics].filter(
    ({ ruleId }) => ruleId === rule,
  );
  const crashes = crashesIn(scan).filter(({ ruleId }) => ruleId === rule);
  return [
    ...new Set([...crashes, ...reports.filter(({ fix }) => fix), ...reports].map(({ file }) => file)),
  ].slice(0, MOST_FILES);
}

/** The rules that can hurt this repository: those that crash on it, then those that would rewrite most of it. */
export function rulesThatTouch(scan: Scan): string[] {
  const fixable = scan.diagnostics.filter(({ fix }) => fix);
  const byRule = [crashesIn(scan), fixable].flatMap((list) =>
    grouped<{ ruleId?: string | null }>(list, ({ ruleId }) => ruleId),
  );
  return [...new Set(byRule.map(([rule]) => rule))];
}

/** A rule that people keep switching off, with the reasons that they gave. */
export interface Cluster {
  rule: string;
  count: number;
  reasons: (Place & { reason: string; count: number })[];
}

export function disableClusters({ suppressedDiagnostics }: Scan): Cluster[] {
  const explained = suppressedDiagnostics.flatMap(({ ruleId, file, line, suppression }) =>
    suppression.kind === "directive" && suppression.isDecision && suppression.justification
      ? [{ ruleId, file, line, reason: suppression.justification }]
      : [],
  );
  // Count a comment once, however many reports it silences.
  const comments = [
    ...new Map(
      explained.toReversed().map((each) => [`${each.ruleId} ${each.file} ${each.reason}`, each]),
    ).values(),
  ].reverse();
  return grouped(comments, ({ ruleId }) => ruleId)
    .filter(([, places]) => places.length >= SMALLEST_CLUSTER)
    .slice(0, MOST_CLUSTERS)
    .map(([rule, places]) => ({
      rule,
      count: places.length,
      reasons: grouped(places, ({ reason }) => reason.toLowerCase())
        .slice(0, MOST_REASONS)
        .flatMap(([, [first, ...others]]) =>
          first
            ? [{ file: first.file, line: first.line, reason: first.reason, count: others.length + 1 }]
            : [],
        ),
    }));
}
