import { plural } from "../../prompts/markdown.ts";
import { checks } from "./checks.ts";
import { baselinePath } from "./baseline.ts";
import { isSerious, type RuleFinding } from "./finding.ts";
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
    [
      filename,
      ...(options.length > 0 ? [`options ${JSON.stringify(options)}`] : []),
      ...(finding.settings ? [`settings ${JSON.stringify(finding.settings)}`] : []),
    ].join(", "),
    ...codeFrame(code, finding),
    ...(output === undefined ? [] : ["is fixed to", ...codeFrame(output)]),
    `Observed: ${observed}`,
    `Expected: ${expected}`,
    ...(places.length > 0
      ? [`Occurs here in ${plural(occurrences.length, "place")}: ${places.join(", ")}`]
      : []),
    ...(finding.alsoIn ? [`The same fault is most likely in ${finding.alsoIn.join(", ")}.`] : []),
  ];
  return [`${kind}${isSerious(finding) ? "" : " (minor)"}: ${rule} ${checks[check].headline}`, ...lines].join(
    "\n  ",
  );
}

function describeEffort({
  rule,
  examples,
  reportedExamples,
  otherCases,
  files,
  variants,
  skipped,
}: Examination): string {
  const parts = [
    plural(examples, "example"),
    `${plural(otherCases, "case")} of other rules`,
    plural(files, "file"),
  ];
  const advice =
    reportedExamples === 0 ? " It reported none of them, so little was tested: give it --examples." : "";
  return [`${rule}: tried ${parts.join(", ")} and ${plural(variants, "variant")}.${advice}`, ...skipped].join(
    "\n  ",
  );
}

/** Serious findings in full, and a line for the rest. Of many rules, only those with something to say are listed. */
export function describeRefinement(examinations: readonly Examination[], showsMinor = false): string {
  const all = examinations.flatMap(({ findings }) => findings);
  const fresh = all.filter((finding) => isSerious(finding) && !finding.known);
  const minor = all.filter((finding) => !isSerious(finding));
  const known = all.length - fresh.length - minor.length;
  const listed = examinations.filter(
    ({ reportedExamples }) => examinations.length === 1 || showsMinor || reportedExamples === 0,
  );
  const withSkips = examinations.filter((each) => each.skipped.length > 0 && !listed.includes(each)).length;
  const summary = [
    ...listed.map(describeEffort),
    `${plural(fresh.length, "serious finding")} in ${plural(examinations.length, "rule")}.`,
    ...(known > 0 ? [`${known} more ${known === 1 ? "is" : "are"} listed in ${baselinePath}.`] : []),
    ...(minor.length + withSkips > 0 && !showsMinor
      ? [
          `--minor shows ${plural(minor.length, "minor finding")}${withSkips > 0 ? `, and what was skipped in ${plural(withSkips, "rule")}` : ""}.`,
        ]
      : []),
  ];
  return [...[...fresh, ...(showsMinor ? minor : [])].map(describeFinding), summary.join("\n")].join("\n\n");
}
