import { readFileSync } from "node:fs";
import Handlebars from "handlebars";
import { packageFile } from "../../checkout/package-files.ts";
import { sha256 } from "../../plans/hash.ts";
import { plural } from "../../prompts/markdown.ts";
import type { ChartSpec } from "./chart.ts";
import { colourOf, debtChart, queueChart, valueChart } from "./page-charts.ts";
import type { FiledFinding, MinedRule } from "./items.ts";
import type { Report } from "./report.ts";
import { valueText } from "./value-text.ts";
import { shortName } from "./wording.ts";

const MOST_ROWS = 100;
const MOST_FAILURES = 5;

const tones = {
  enabled: "good",
  fixed: "good",
  open: "waiting",
  merged: "waiting",
  rejected: "grey",
  dismissed: "grey",
  "switched off": "bad",
  silenced: "bad",
};

const read = (file: string): string => readFileSync(packageFile(file), "utf8");
const number = (count: number): string => count.toLocaleString("en-US");

/** One page that needs nothing else. Handlebars escapes all text, and the page's policy runs no script but ours. */
export function reportPage(report: Report): string {
  const handlebars = Handlebars.create();
  handlebars.registerHelper({
    number,
    shortName,
    plural: (count: number, noun: string) => plural(count, noun),
  });
  for (const name of ["styles", "chart", "proposals"])
    handlebars.registerPartial(name, read(`prompts/report/${name}.hbs`));

  const script = read("dist/report-charts.js");
  const scriptHash = Buffer.from(sha256(script), "hex").toString("base64");
  return handlebars.compile(read("prompts/report/page.hbs"))({ ...viewOf(report), script, scriptHash });
}

function viewOf({ repository, targets, evidenceAt, workers, debt, rules, findings, queue }: Report): object {
  const total = debt.totals.at(-1);
  const open = findings.filter(({ fate }) => fate === "open");
  const debtView = (trends: typeof debt.byRule): object | undefined =>
    chartView(debtChart(debt.dates, trends), (values) => number(values.at(-1) ?? 0));
  return {
    repository,
    fleet: targets.length > 1 && {
      size: targets.length,
      ...capped(debt.targets.map((row) => ({ ...row, ...changeView(row.change) }))),
    },
    asOf: `${evidenceAt.slice(0, 16).replace("T", " ")} UTC`,
    isEmpty: targets.length === 0,
    workers: workers.map((series, index) => ({ ...valueText(series), colour: colourOf(index) })),
    debt: total !== undefined && {
      total,
      since: debt.dates.length > 1 && debt.dates[0],
      // Measured within each repository, so that one joining the fleet is not taken for new debt.
      ...changeView(debt.targets.reduce((sum, { change }) => sum + change, 0)),
    },
    failing:
      debt.failing.slice(0, MOST_FAILURES).join(", ") +
      (debt.failing.length > MOST_FAILURES ? " and others" : ""),
    byRule: debtView(debt.byRule),
    byOwner: debtView(debt.byOwner),
    value: chartView(valueChart(workers)),
    rules: capped(rules.map(itemView)),
    findings: {
      ...capped(open.map(itemView)),
      fixed: findings.filter(({ fate }) => fate === "fixed").length,
      silenced: findings.filter(({ fate }) => fate === "silenced").length,
    },
    queue: {
      ...queue,
      failures: capped(queue.failures, MOST_FAILURES),
      chart: chartView(queueChart(queue), (values) =>
        number(values.reduce((sum: number, value) => sum + (value ?? 0), 0)),
      ),
    },
  };
}

function capped<Row>(rows: readonly Row[], most = MOST_ROWS): { rows: Row[]; more: number } {
  return { rows: rows.slice(0, most), more: Math.max(0, rows.length - most) };
}

function changeView(change: number): { trend: string; tone: string } {
  if (change === 0) return { trend: "no change", tone: "grey" };
  return change < 0
    ? { trend: `down ${number(-change)}`, tone: "good" }
    : { trend: `up ${number(change)}`, tone: "bad" };
}

/** The legend is HTML, so that its figures can be read without the canvas. */
function chartView(spec: ChartSpec, figure?: (values: (number | null)[]) => string): object | undefined {
  if (spec.dates.length === 0 || spec.series.length === 0) return undefined;
  const legend = spec.series.map(({ label, colour, values }) => ({
    label,
    colour,
    figure: figure?.(values),
  }));
  return { spec: JSON.stringify(spec), legend };
}

function itemView(item: MinedRule | FiledFinding): object {
  return {
    ...item,
    tone: tones[item.fate],
    url: /^https?:\/\//.test(item.location) && item.location,
  };
}
