import type { MonsterEvidence } from "../../workers/monster/evidence.ts";
import { groupBy } from "../../plans/group-by.ts";
import type { RunEvidence } from "./run-evidence.ts";

export interface Trend {
  name: string;
  /** One for each date. */
  counts: number[];
}

export interface DebtHistory {
  /** The days with a scan that missed hardly any file. */
  dates: string[];
  totals: number[];
  /** Largest peak first. */
  byRule: Trend[];
  byOwner: Trend[];
  /** Each repository's last good scan, most debt first. */
  targets: { target: string; date: string; count: number; change: number }[];
  /** Repositories whose latest scan failed. What is shown for them is older, or lacks a few files. */
  failing: string[];
}

type Scanned = RunEvidence<MonsterEvidence>;
type Row = MonsterEvidence["debt"][number];

const totalOf = (scan: Scanned | undefined): number =>
  scan?.evidence.debt.reduce((sum, { count }) => sum + count, 0) ?? 0;

export function debtHistory(runs: readonly Scanned[]): DebtHistory {
  const scans = runs.filter(({ evidence }) => evidence.verdict !== "failed" || evidence.countable);
  const days = groupBy(scans, ({ date }) => date);
  const perTarget = (all: readonly Scanned[]): Scanned[][] => [
    ...groupBy(all, ({ targetId }) => targetId).values(),
  ];
  const [everything] = trends([...days.values()], () => "");
  return {
    dates: [...days.keys()],
    totals: everything?.counts ?? Array.from(days, () => 0),
    byRule: trends([...days.values()], ({ rule }) => rule),
    byOwner: trends([...days.values()], ({ owner }) => owner || "unowned"),
    targets: perTarget(scans)
      .flatMap((own) =>
        own.slice(-1).map((last) => {
          const count = totalOf(last);
          return { target: last.target, date: last.date, count, change: count - totalOf(own[0]) };
        }),
      )
      .sort((a, b) => b.count - a.count),
    failing: perTarget(runs)
      .flatMap((own) => own.slice(-1))
      .flatMap(({ evidence, target }) => (evidence.verdict === "failed" ? target : [])),
  };
}

/** A fleet is not all scanned each day, so a repository's debt stands until its next scan. */
function trends(days: readonly Scanned[][], nameOf: (row: Row) => string): Trend[] {
  const standing = new Map<string, Row[]>();
  const changes = new Map<string, number[]>();
  const add = (rows: readonly Row[], day: number, sign: number): void => {
    for (const row of rows) {
      const own = changes.get(nameOf(row)) ?? days.map(() => 0);
      own[day] = (own[day] ?? 0) + sign * row.count;
      changes.set(nameOf(row), own);
    }
  };
  for (const [day, scans] of days.entries()) {
    for (const { targetId, evidence } of scans) {
      add(standing.get(targetId) ?? [], day, -1);
      add(evidence.debt, day, 1);
      standing.set(targetId, evidence.debt);
    }
  }
  return [...changes]
    .map(([name, own]) => {
      let count = 0;
      const counts = own.map((change) => (count += change));
      return { name, counts, peak: Math.max(...counts) };
    })
    .sort((a, b) => b.peak - a.peak)
    .map(({ name, counts }) => ({ name, counts }));
}
