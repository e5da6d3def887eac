import type { Series } from "../series.ts";
import type { ChartSpec } from "./chart.ts";
import type { Trend } from "./debt-history.ts";
import type { Ending, QueueHealth } from "./queue-health.ts";
import { shortName, wholePercent } from "./wording.ts";

/** The page defines this many colours, `c0` and up. */
const COLOURS = 6;

export const colourOf = (index: number): string => `c${index % COLOURS}`;

export function debtChart(dates: string[], trends: readonly Trend[]): ChartSpec {
  const rest = trends.slice(COLOURS);
  const series = trends
    .slice(0, COLOURS)
    .map(({ name, counts }, index) => ({ label: name, colour: colourOf(index), values: counts }));
  if (rest.length > 0) {
    const values = dates.map((_, day) => rest.reduce((sum, { counts }) => sum + (counts[day] ?? 0), 0));
    series.push({ label: `${rest.length} more`, colour: "grey", values });
  }
  return { kind: "area", dates, series };
}

export function valueChart(workers: readonly Series[]): ChartSpec {
  const dates = [...new Set(workers.flatMap(({ weeks }) => weeks.map(({ week }) => week)))].sort();
  const series = workers.map(({ worker, weeks }, index) => {
    const means = new Map(weeks.map(({ week, mean }) => [week, wholePercent(mean)]));
    return {
      label: shortName(worker),
      colour: colourOf(index),
      values: dates.map((date) => means.get(date) ?? null),
    };
  });
  return { kind: "shares", dates, series };
}

const endings: [Ending, label: string, colour: string][] = [
  ["delivered", "delivered", "c0"],
  ["idle", "nothing to do", "grey"],
  ["failed", "failed", "bad"],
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
