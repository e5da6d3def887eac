import type { CheckResult } from "../../checkout/check/check.ts";
import { ruleOf } from "../../checkout/scan/result.ts";
import { plural } from "../../prompts/markdown.ts";
import { describeDiagnostic, describeUnknown, firstFew, joinSections } from "./scan-text.ts";

export function describeCheck(check: CheckResult): string {
  const headed = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)] : [];
  return joinSections([
    check.added.map(describeDiagnostic),
    headed(
      "New disable comments:",
      check.disableComments.map(({ file, line, text }) => `${file}:${line}  ${text}`),
    ),
    headed("Newly suppressed:", check.suppressed.map(describeDiagnostic)),
    headed("Not linted:", firstFew(check.unknown.map(describeUnknown), "--json lists them")),
    [verdictOf(check)],
  ]);
}

function verdictOf({ verdict, base, ref, added, removed, suppressed }: CheckResult): string {
  if (verdict === "failed") return "Failed: it is not known what this change adds.";
  const counts = `${plural(added.length, "finding")} added, ${removed} removed and ${suppressed.length} newly suppressed`;
  return `${verdict === "clean" ? "Nothing new" : "New findings"}: ${counts} since ${base?.slice(0, 7)} (${ref}).`;
}

/** GitHub's workflow commands, which show each item beside the pull request's code. */
export function annotationsOf({ added, disableComments, suppressed, failures }: CheckResult): string[] {
  return [
    ...failures.map(({ message, remedy }) =>
      annotation("error", { title: "Check failed" }, `${message}\n${remedy}`),
    ),
    ...added.map((finding) => {
      const { file, line, column, endLine = line, endColumn, severity, message } = finding;
      // GitHub takes columns only within one line.
      const columns = endLine === line ? { col: column, endColumn } : {};
      const place = { file, line: Math.max(1, line), endLine: Math.max(1, endLine), ...columns };
      return annotation(severity === 2 ? "error" : "warning", { ...place, title: ruleOf(finding) }, message);
    }),
    ...disableComments.map(({ file, line, text }) =>
      annotation("notice", { file, line, title: "New disable comment" }, text),
    ),
    ...suppressed
      .filter(({ suppression }) => suppression.kind === "file")
      .map(({ file, line, ruleId, message }) =>
        annotation("notice", { file, line, title: `Newly suppressed ${ruleId}` }, message),
      ),
  ];
}

function annotation(
  level: string,
  properties: Record<string, string | number | undefined>,
  text: string,
): string {
  const written = Object.entries(properties)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`);
  return `::${level} ${written.join(",")}::${text.replace(/[%\r\n]/g, encodeURIComponent)}`;
}
