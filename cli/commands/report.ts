import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { reportPage } from "../../graders/report/page.ts";
import { buildReport, type Report } from "../../graders/report/report.ts";
import { valueText } from "../../graders/report/value-text.ts";
import { plural } from "../../prompts/markdown.ts";
import { columns } from "../columns.ts";
import type { Invocation, Reply } from "../command.ts";
import { openRecords, type GradingOptions } from "./grading-records.ts";

interface Options extends GradingOptions {
  out?: string;
  target?: string;
}

export default async function reportCommand(invocation: Invocation<Options>): Promise<Reply> {
  const { options, cwd, warn } = invocation;
  const records = await openRecords(invocation);
  const report = await buildReport(records, options.target);

  const page = path.resolve(cwd, options.out ?? path.join(records.repository.stateDir, "report.html"));
  await mkdir(path.dirname(page), { recursive: true });
  await writeFile(page, reportPage(report));

  for (const { name, caution } of report.workers.map(valueText))
    if (caution) warn(`warning: ${name}: ${caution}`);
  return {
    json: { page, ...report },
    text: () => `${describeReport(report)}\n\nOpen ${pathToFileURL(page)}`,
  };
}

function describeReport({ targets, workers, debt }: Report): string {
  if (targets.length === 0) {
    return "Nothing has run here yet. Start with `eslint-factory run`, or add --repo OWNER/NAME for a factory on GitHub.";
  }
  const values = workers.map(valueText).map(({ name, score, meaning, basis }) => {
    return [name, `${score ? `${score} ` : ""}${meaning}. ${basis}`];
  });
  const total = debt.totals.at(-1);
  const scanned =
    total === undefined ? "no scan has succeeded" : `${plural(total, "diagnostic")} on ${debt.dates.at(-1)}`;
  return columns([
    ...values,
    ["debt", `${scanned}.${debt.failing.length > 0 ? " The latest scan failed." : ""}`],
  ]).join("\n");
}
