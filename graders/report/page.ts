import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import Handlebars from "handlebars";
import { packageFile } from "../../checkout/package-files.ts";
import { groupBy } from "../../plans/group-by.ts";
import { sha256 } from "../../plans/hash.ts";
import { plural } from "../../prompts/markdown.ts";
import type { TableData } from "./chart.ts";
import type { Trend } from "./debt-history.ts";
import { UNOWNED, type Cell } from "./debt-table.ts";
import { headlines, scannedText } from "./headlines.ts";
import { titleHtml } from "./markdown-html.ts";
import { changesChart, chartView, colourOf, queueChart, standingChart, valueChart } from "./page-charts.ts";
import { itemsView } from "./page-items.ts";
import type { Report } from "./report.ts";
import { valueText } from "./value-text.ts";
import { number, shortCommit, shortName } from "./wording.ts";

const MOST_FAILURES = 5;

/** Ends the title of every release's page. */
export const TITLE_END = " · eslint-factory report</title>";

const read = (file: string): string => readFileSync(packageFile(file), "utf8");

/** One page that needs nothing else. Handlebars escapes all text, and the page's policy runs no script but ours. */
export function reportPage(report: Report): string {
  const handlebars = Handlebars.create();
  handlebars.registerHelper({
    number,
    shortName,
    shortCommit,
    // A line should break neither inside a date nor between a count and its noun.
    headline: (text: string) =>
      new Handlebars.SafeString(
        titleHtml(text).replace(/\d{4}-\d\d-\d\d|\b[\d,]+ \w+/g, '<span class="whole">$&</span>'),
      ),
    plural: (count: number, noun: string) => plural(count, noun),
  });
  // An indented partial would have its code indented too.
  const compile = (name: string): Handlebars.TemplateDelegate =>
    handlebars.compile(read(`prompts/report/${name}.hbs`), { preventIndent: true });
  for (const name of ["styles", "chart", "item", "diff", "past", "debt", "workers"])
    handlebars.registerPartial(name, compile(name));

  const script = read("dist/report-page.js");
  const scriptHash = Buffer.from(sha256(script), "hex").toString("base64");
  return compile("page")({ ...viewOf(report), script, scriptHash });
}

function viewOf(report: Report): object {
  const { title, targets, workers, debt, queue, unscannedCommits } = report;
  const commits = debt.targets.length > 1 ? undefined : debt.commits;
  const hasHistory = debt.dates.length > 1 && debt.byRule.length > 0;
  return {
    title,
    isFleet: targets.length > 1,
    isEmpty: targets.length === 0,
    asOf: report.evidenceAt.slice(0, 10),
    scanned: scannedText(report),
    unscannedCommits,
    failing:
      debt.failing.slice(0, MOST_FAILURES).join(", ") +
      (debt.failing.length > MOST_FAILURES ? " and others" : ""),
    headlines: headlines(report),
    ...itemsView(report),
    debt: {
      ...debt,
      first: debt.dates[0],
      standing: hasHistory && chartView(standingChart(debt), commits),
      changes: hasHistory && chartView(changesChart(debt), commits),
      table: debt.files.length > 0 && gzipSync(JSON.stringify(tableData(report))).toString("base64"),
      hasOwners: debt.files.some(({ owners }) => owners[0] !== UNOWNED),
      hasSharedFiles: debt.files.some(({ owners }) => owners.length > 1),
    },
    workers: workers.map((series, index) => ({ ...valueText(series), colour: colourOf(index) })),
    value: chartView(valueChart(workers)),
    queue: {
      ...queue,
      failures: queue.failures.slice(0, MOST_FAILURES),
      earlierFailures: Math.max(0, queue.failures.length - MOST_FAILURES),
      chart: chartView(queueChart(queue)),
    },
  };
}

function tableData({ debt, webUrl }: Report): TableData {
  const totals = (trends: Trend[]): [string, number[]][] =>
    trends.map(({ name, counts, suppressed }) => [
      name,
      counts.map((count, day) => count + (suppressed[day] ?? 0)),
    ]);
  const places = new Map(debt.rules.map(({ rule }, index) => [rule, index]));
  const files = [...groupBy(debt.files, ({ file, owners }) => `${file}\0${owners}`).values()] as [
    Cell,
    ...Cell[],
  ][];
  return {
    rules: [...places.keys()],
    files: files.map((cells) => [
      cells[0].file,
      cells[0].owners,
      cells.map(({ rule, open, suppressed, fixable, untried }) => [
        places.get(rule) ?? 0,
        open,
        suppressed,
        fixable,
        untried,
      ]),
    ]),
    trends: { rule: totals(debt.byRule), owner: totals(debt.byOwner) },
    countsSuppressed: !debt.isFromEarlierRelease,
    filesUrl: webUrl && `${webUrl}/blob/${debt.commits.at(-1)}/`,
  };
}
