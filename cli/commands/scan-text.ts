import { ruleOf, type Diagnostic, type Scan, type UnknownFile } from "../../checkout/scan/result.ts";
import { groupBy } from "../../plans/group-by.ts";
import { plural } from "../../prompts/markdown.ts";

const SHOWN = 20;

/** The first diagnostics, the rules that report most, and the verdict last, where the eye lands. */
export function describeScan(scan: Scan, { all = false }: { all?: boolean }): string {
  const firstOf = <Item>(items: Item[], describe: (item: Item) => string): string[] =>
    all ? items.map(describe) : firstFew(items.map(describe), "--all lists them");
  const sections = [
    firstOf(scan.diagnostics, describeDiagnostic),
    firstOf(scan.unknown, describeUnknown),
    firstOf(countsByRule(scan.diagnostics), String),
    [scan.scope, verdictOf(scan)].filter(Boolean),
  ];
  return joinSections(sections);
}

export const firstFew = (lines: string[], remedy: string): string[] =>
  lines.length <= SHOWN ? lines : [...lines.slice(0, SHOWN), `and ${lines.length - SHOWN} more; ${remedy}`];

export function joinSections(sections: readonly string[][]): string {
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

export function describeDiagnostic({ file, line, column, severity, message, ruleId }: Diagnostic): string {
  const level = severity === 2 ? "error" : "warning";
  return `${file}:${line}:${column}  ${level}  ${message.split("\n", 1)[0]}  ${ruleId ?? ""}`.trimEnd();
}

export const describeUnknown = ({ file, detail }: UnknownFile): string =>
  `${file}  unknown  ${detail.split("\n", 1)[0]}`;

function countsByRule(diagnostics: readonly Diagnostic[]): string[] {
  return [...groupBy(diagnostics, ruleOf)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([rule, own]) => {
      const fixable = own.filter(({ fix }) => fix).length;
      return `${String(own.length).padStart(7)}  ${rule}${fixable ? ` (${fixable} fixable)` : ""}`;
    });
}

function verdictOf({ verdict, errors, warnings, suppressed, linted, unknown }: Scan): string {
  const files = Object.keys(linted).length;
  if (files === 0) return "Failed: no file was linted.";
  const counts = `${plural(errors, "error")}, ${plural(warnings, "warning")} and ${suppressed} suppressed in ${plural(files, "file")}`;
  const heading = { clean: "Clean", findings: "Findings", failed: "Failed" }[verdict];
  return `${heading}: ${counts}${unknown.length > 0 ? `; ${plural(unknown.length, "file")} unknown` : ""}.`;
}
