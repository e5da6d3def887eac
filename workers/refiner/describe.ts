import { plural } from "../../prompts/markdown.ts";
import { checks } from "./checks.ts";
import type { RuleFinding } from "./finding.ts";
import type { Examination } from "./protocol.ts";

// Findings as a terminal shows them.

const CONTEXT_LINES = 4;
const MOST_PLACES = 3;

function codeFrame(code: string, mark?: { line: number; column: number }): string[] {
  const lines = code.split(/\r?\n/);
  const gutter = String(lines.length).length;
  return lines.flatMap((text, index) => {
    if (Math.abs(index + 1 - (mark?.line ?? 1)) > CONTEXT_LINES * (mark ? 1 : 2)) return [];
    const row = `${String(index + 1).padStart(gutter)} | ${text}`;
    if (index + 1 !== mark?.line) return [row];
    return [row, `${" ".repeat(gutter)} | ${text.slice(0, mark.column - 1).replace(/[^\t]/g, " ")}^`];
  });
}

function describeFinding(finding: RuleFinding): string {
  const { rule, kind, check, code, filename, options, output, observed, expected, occurrences } = finding;
  const places = occurrences.slice(0, MOST_PLACES).map(({ file, line }) => `${file}:${line}`);
  const lines = [
    `${filename}${options.length > 0 ? `, options ${JSON.stringify(options)}` : ""}`,
    ...codeFrame(code, finding),
    ...(output === undefined ? [] : ["is fixed to", ...codeFrame(output)]),
    `Observed: ${observed}`,
    `Expected: ${expected}`,
    ...(places.length > 0
      ? [`Occurs here in ${plural(occurrences.length, "place")}: ${places.join(", ")}`]
      : []),
  ];
  return [`${kind}: ${rule} ${checks[check].headline}`, ...lines].join("\n  ");
}

export function describeExamination({
  rule,
  findings,
  examples,
  reportedExamples,
  files,
  variants,
}: Examination): string {
  const effort = `${plural(examples, "example")}, ${plural(files, "file")} and ${plural(variants, "variant")}`;
  const advice =
    reportedExamples === 0 ? " It reported none of them, so little was tested: give it --examples." : "";
  return [
    ...findings.map(describeFinding),
    `${rule}: ${plural(findings.length, "finding")} from ${effort}.${advice}`,
  ].join("\n\n");
}
