import type { Series } from "../series.ts";
import type { ChartSpec } from "./chart.ts";
import type { Changes } from "./debt-changes.ts";
import { runningTotals, type DebtHistory } from "./debt-history.ts";
import type { Ending, QueueHealth } from "./queue-health.ts";
import { number, percent, shortCommit, shortName, wholePercent } from "./wording.ts";

/** The page defines this many colours for workers, `c0` and up. None of them is green. */
const COLOURS = 4;

export const colourOf = (index: number): string => `c${index % COLOURS}`;

const isShown = ({ label, values }: ChartSpec["series"][number]): boolean =>
  label !== "unexplained" || values.some(Boolean);

const ifCounted = (values: readonly number[], counted: readonly boolean[]): string[] =>
  values.map((value, day) => (counted[day] ? number(value) : "not counted"));

/** Every finding ever seen is in one band, so the top edge rises only by what is new. */
export function standingChart({
  dates,
  totals,
  suppressed,
  countedSuppressed,
  changes,
}: DebtHistory): ChartSpec {
  const gone = (kind: keyof Changes): ChartSpec["series"][number] => ({
    label: kind,
    colour: kind,
    values: runningTotals(changes.map((day) => day[kind])).map((count) => Math.max(0, count)),
  });
  const series = [
    { label: "open", colour: "open", values: totals },
    {
      label: "suppressed",
      colour: "suppressed",
      values: suppressed,
      texts: ifCounted(suppressed, countedSuppressed),
    },
    ...(["silenced", "unexplained", "fixed"] as const).map(gone),
  ];
  return { kind: "area", dates, series: series.filter(isShown) };
}

export function changesChart({ dates, changes, countedSuppressed }: DebtHistory): ChartSpec {
  const series = (["new", "fixed", "silenced", "suppressed", "unexplained"] as const).map((kind) => {
    const values = changes.slice(1).map((day) => day[kind]);
    // A change is known only if the scan before it counted too.
    const texts = kind === "suppressed" ? ifCounted(values, countedSuppressed) : undefined;
    return { label: kind, colour: kind, values, texts, isBelow: kind !== "new" };
  });
  const hasAny = series.some(({ values }) => values.some(Boolean));
  return { kind: "bars", dates: dates.slice(1), series: hasAny ? series.filter(isShown) : [] };
}

/** A week in which nothing is decided yet has no point. */
export function valueChart(workers: readonly Series[]): ChartSpec {
  const decided = workers.map(({ weeks }) =>
    weeks.filter(({ counts }) => !counts || counts.pending < counts.assigned),
  );
  const dates = [...new Set(decided.flat().map(({ week }) => week))].sort();
  const series = workers.map(({ worker }, index) => {
    const weeks = dates.map((date) => decided[index]?.find(({ week }) => week === date));
    return {
      label: shortName(worker),
      colour: colourOf(index),
      values: weeks.map((week) =>
        week ? wholePercent(week.counts ? week.counts.attained / week.counts.assigned : week.mean) : null,
      ),
      texts: weeks.map((week) => {
        if (!week?.counts) return week ? percent(week.mean) : "–";
        const { attained, assigned, pending } = week.counts;
        return `${number(attained)} of ${number(assigned)}${pending > 0 ? " so far" : ""}`;
      }),
    };
  });
  return {
    kind: "shares",
    dates,
    series: series.filter(({ values }) => values.some((value) => value !== null)),
  };
}

const endings: [Ending, label: string, colour: string][] = [
  ["delivered", "delivered", "c0"],
  ["idle", "nothing to do", "unexplained"],
  ["failed", "failed", "new"],
  ["running", "running", "c1"],
];

export function queueChart({ days }: QueueHealth): ChartSpec {
  return {
    kind: "bars",
    dates: days.map(({ date }) => date),
    series: endings
      .map(([ending, label, colour]) => ({ label, colour, values: days.map((day) => day[ending]) }))
      .filter(({ values }) => values.some(Boolean)),
  };
}

/** The legend and the table are HTML, so that every figure can be read without the canvas. */
export function chartView(spec: ChartSpec, commits?: readonly string[]): object | undefined {
  const { dates } = spec;
  if (dates.length === 0 || spec.series.length === 0) return undefined;
  const series = spec.series.map((one) => ({
    ...one,
    texts: one.texts ?? one.values.map((value) => number(value ?? 0)),
  }));
  const rows = dates.map((date, day) => ({
    date,
    commit: commits && shortCommit(commits.at(day - dates.length) ?? ""),
    texts: series.map(({ texts }) => texts[day]),
  }));
  return {
    spec: JSON.stringify({ ...spec, series }),
    latest: dates.at(-1),
    legend: series.map(({ label, colour, texts }) => ({ label, colour, figure: texts.at(-1) })),
    hasCommits: commits !== undefined,
    rows: rows.reverse(),
  };
}
