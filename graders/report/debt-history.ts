import { groupBy } from "../../plans/group-by.ts";
import { unpackCells } from "../../workers/monster/debt-cells.ts";
import type { MonsterEvidence } from "../../workers/monster/evidence.ts";
import {
  addChanges,
  changesBetween,
  changesByRule,
  countsSuppressed,
  sum,
  type Changes,
  type RuleChanges,
} from "./debt-changes.ts";
import { ruleRows, totalOf, UNOWNED, type Cell, type Counts, type RuleRow } from "./debt-table.ts";
import type { RunEvidence } from "./run-evidence.ts";

export interface Trend {
  name: string;
  /** The open findings, one for each date. */
  counts: number[];
  suppressed: number[];
}

export interface DebtHistory {
  /** The days with a scan that missed hardly any file. The lists below have one entry for each. */
  dates: string[];
  /** The commit of the day's last scan. */
  commits: string[];
  /** The open findings. */
  totals: number[];
  suppressed: number[];
  /** False where an earlier release made a scan. `suppressed` then holds what the first later scan found. */
  countedSuppressed: boolean[];
  changes: Changes[];
  /** Most debt today first. */
  byRule: Trend[];
  byOwner: Trend[];
  /** The sum of `changes`, and the debt at each repository's first scan, with the first count of suppressed findings. */
  since: Changes & { start: number };
  changesByRule: RuleChanges[];
  /** At the latest scans. `decided` findings are under a disable comment that gives a reason, and are no debt. */
  now: Counts & { decided: number };
  rules: RuleRow[];
  files: Cell[];
  /** Each repository's last good scan, most debt first. */
  targets: (Counts & {
    target: string;
    date: string;
    commit: string;
    count: number;
    change: number;
    fixed: number;
    countsSuppressed: boolean;
  })[];
  /** Repositories whose latest scan failed. What is shown for them is older, or lacks a few files. */
  failing: string[];
  /** A scan behind `now` missed a few files, so the true counts may be higher. */
  isLowerBound: boolean;
  /** A scan behind `now` was made by an earlier release, and counted no suppressed findings. */
  isFromEarlierRelease: boolean;
}

type Scanned = RunEvidence<MonsterEvidence>;
type Row = { name: string; count: number; suppressed?: number };

/** Runs of earlier releases summed the owners of their smaller groups under this name. */
const SUMMED_OWNERS = "(others)";

function ownersOf(owner: string | undefined): string[] {
  if (owner === undefined || owner === SUMMED_OWNERS) return ["owner not recorded"];
  return owner ? owner.split(" ") : [UNOWNED];
}

export function debtHistory(runs: readonly Scanned[]): DebtHistory {
  const good = runs.filter(({ evidence }) => evidence.verdict !== "failed" || evidence.countable);
  // A day that was run again counts once, by its last scan.
  const scans = [...new Map(good.map((scan) => [`${scan.date} ${scan.targetId}`, scan])).values()];
  const perTarget = (all: readonly Scanned[]): Scanned[][] => [
    ...groupBy(all, ({ targetId }) => targetId).values(),
  ];
  const pairs = perTarget(scans).flatMap((own) =>
    own
      .slice(1)
      .map((scan, index): [MonsterEvidence, MonsterEvidence] => [
        (own[index] as Scanned).evidence,
        scan.evidence,
      ]),
  );
  const changesAt = new Map(pairs.map(([before, after]) => [after, changesBetween(before, after)]));
  const changesIn = (some: readonly Scanned[]): Changes =>
    addChanges(some.flatMap((scan) => changesAt.get(scan.evidence) ?? []));

  const targets = perTarget(scans).map((own) => {
    const [first, last] = [own[0], own.at(-1)] as [Scanned, Scanned];
    return { own, first, last, cells: cellsOf(last.evidence) };
  });
  const files = targets.flatMap(({ last, cells }) =>
    targets.length > 1 ? cells.map((cell) => ({ ...cell, file: `${last.target}/${cell.file}` })) : cells,
  );
  const days = groupBy(scans, ({ date }) => date);
  const firstCounts = new Map(
    targets.map(({ own, first }) => [first.targetId, own.find(({ evidence }) => countsSuppressed(evidence))]),
  );
  // An upgrade adds no debt, so what is suppressed when counting begins was there from the start.
  const trendsOf = (rowsOf: (evidence: MonsterEvidence) => Row[]): Trend[] =>
    trends([...days.values()], ({ evidence, targetId }) => {
      const later = countsSuppressed(evidence) ? undefined : firstCounts.get(targetId);
      return [
        ...rowsOf(evidence),
        ...(later ? rowsOf(later.evidence) : []).map((row) => ({ ...row, count: 0 })),
      ];
    });
  const byRule = trendsOf(({ debt }) => debt.map((row) => ({ ...row, name: row.rule })));
  const totals = (list: "counts" | "suppressed"): number[] =>
    Array.from(days, (_, day) => sum(byRule, (trend) => trend[list][day]));
  return {
    dates: [...days.keys()],
    commits: [...days.values()].map((own) => own.at(-1)?.evidence.commit ?? ""),
    totals: totals("counts"),
    suppressed: totals("suppressed"),
    countedSuppressed: [...days.keys()].map((day) =>
      targets.every(({ own }) => {
        const standing = own.findLast(({ date }) => date <= day);
        return !standing || countsSuppressed(standing.evidence);
      }),
    ),
    changes: [...days.values()].map(changesIn),
    byRule,
    byOwner: trendsOf(({ debt, owners = debt }) =>
      owners.flatMap((row) => ownersOf(row.owner).map((name) => ({ ...row, name }))),
    ),
    since: {
      ...changesIn(scans),
      start: sum(targets, ({ first }) => {
        const counted = firstCounts.get(first.targetId)?.evidence.debt ?? [];
        return sum(first.evidence.debt, ({ count }) => count) + sum(counted, ({ suppressed }) => suppressed);
      }),
    },
    changesByRule: changesByRule(pairs),
    now: { ...totalOf(files), decided: sum(targets, ({ last }) => last.evidence.decided) },
    rules: ruleRows(files),
    files,
    targets: targets
      .map(({ own, first, last: { target, date, evidence }, cells }) => {
        const counts = totalOf(cells);
        const change = counts.open - sum(first.evidence.debt, ({ count }) => count);
        return {
          target,
          date,
          commit: evidence.commit,
          ...counts,
          count: counts.open,
          change,
          fixed: changesIn(own).fixed,
          countsSuppressed: countsSuppressed(evidence),
        };
      })
      .sort((a, b) => b.count - a.count),
    failing: perTarget(runs)
      .flatMap((own) => own.slice(-1))
      .flatMap(({ evidence, target }) => (evidence.verdict === "failed" ? target : [])),
    isLowerBound: targets.some(({ last }) => last.evidence.verdict === "failed"),
    isFromEarlierRelease: targets.some(({ last }) => !countsSuppressed(last.evidence)),
  };
}

/** A run of an earlier release recorded no files and tried no fix, so any of its findings might be fixable. */
function cellsOf({ cells, debt }: MonsterEvidence): Cell[] {
  const rows = cells === undefined ? debt.map((row) => ({ ...row, file: "" })) : unpackCells(cells);
  return rows
    .map(({ rule, file, owner, count, suppressed = 0, fixable = 0, untried = count }) => ({
      ...{ rule, file, owners: ownersOf(owner) },
      ...{ open: count, suppressed, fixable, untried },
    }))
    .filter(({ open, suppressed }) => open + suppressed > 0);
}

/** A fleet is not all scanned each day, so a repository's debt stands until its next scan. */
function trends(days: readonly Scanned[][], rowsOf: (scan: Scanned) => Row[]): Trend[] {
  const standing = new Map<string, Row[]>();
  const steps = new Map<string, Trend>();
  const add = (rows: readonly Row[], day: number, sign: number): void => {
    for (const { name, count, suppressed = 0 } of rows) {
      const own = steps.get(name) ?? { name, counts: days.map(() => 0), suppressed: days.map(() => 0) };
      own.counts[day] = (own.counts[day] ?? 0) + sign * count;
      own.suppressed[day] = (own.suppressed[day] ?? 0) + sign * suppressed;
      steps.set(name, own);
    }
  };
  for (const [day, scans] of days.entries()) {
    for (const scan of scans) {
      const [{ targetId }, rows] = [scan, rowsOf(scan)];
      add(standing.get(targetId) ?? [], day, -1);
      add(rows, day, 1);
      standing.set(targetId, rows);
    }
  }
  const today = ({ counts, suppressed }: Trend): number => (counts.at(-1) ?? 0) + (suppressed.at(-1) ?? 0);
  return [...steps.values()]
    .map(({ name, counts, suppressed }) => ({
      name,
      counts: runningTotals(counts),
      suppressed: runningTotals(suppressed),
    }))
    .sort((a, b) => today(b) - today(a));
}

export function runningTotals(steps: readonly number[]): number[] {
  let total = 0;
  return steps.map((step) => (total += step));
}
