import { DIRECTIVES, ruleOf, type Diagnostic, type Scan } from "../../../checkout/scan/result.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { repairFor, repairs } from "../repairs/all.ts";
import type { Stage } from "./job.ts";

/** Whether there is any edit to try for a finding. */
export function hasCandidate(finding: Diagnostic): boolean {
  return Boolean(finding.fix ?? finding.suggested ?? repairFor(ruleOf(finding)));
}

export const isLayout = ({ rules }: Scan, rule: string): boolean => rules[rule]?.type === "layout";

/**
 * Layout comes first and in one stage, since those rules depend on each other, and every later edit then lands in
 * tidy code. Repairs follow in their own order, and comments that have become needless go last.
 */
export function stagesFor(scan: Scan, findings: readonly Diagnostic[]): Stage[] {
  const rank = (rule: string): number => {
    if (rule === DIRECTIVES) return repairs.length + 1;
    const repair = repairFor(rule);
    return repair ? repairs.indexOf(repair) : repairs.length;
  };
  const byRule = groupBy(findings.filter(hasCandidate), (finding) =>
    isLayout(scan, ruleOf(finding)) ? "" : ruleOf(finding),
  );
  return [...byRule]
    .sort(([a], [b]) => Number(b === "") - Number(a === "") || rank(a) - rank(b) || a.localeCompare(b, "en"))
    .map(([key, own]) => ({
      rules: [...new Set(own.map(ruleOf))].sort(),
      files: [...new Set(own.map(({ file }) => file))],
      layout: key === "",
    }));
}
