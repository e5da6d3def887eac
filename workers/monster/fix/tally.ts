import { ruleOf, type Diagnostic } from "../../../checkout/scan/result.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { weakestFirst, type Basis } from "../proof/basis.ts";
import { NO_FIX } from "./candidates.ts";
import { debtOf } from "./compare-scans.ts";
import type { Fixes } from "./engine.ts";
import type { Version } from "./job.ts";

export interface FixedRow {
  rule: string;
  count: number;
  basis: Basis;
}

export interface LeftRow {
  rule: string;
  count: number;
  reason: string;
}

/** What a pull request says of one file. */
export interface FileRow {
  file: string;
  bases: string;
  checkedBy?: string;
}

const byRuleAndFile = (finding: Diagnostic): string => `${ruleOf(finding)}\0${finding.file}`;

/** The counts are the scans'. Where a file's edits and findings do not pair up, the weaker basis is given. */
export function fixedRows({ patches, comparison }: Fixes): FixedRow[] {
  const versions = groupBy(
    patches.flatMap((patch) => patch.versions),
    ({ file }) => file,
  );
  const edits = [...versions.values()].flat().flatMap((version) => version.edits);
  const weakest = edits.map(({ basis }) => basis).sort(weakestFirst)[0] ?? "unproven";
  const each = [...groupBy(comparison.removed(), byRuleAndFile).values()].flatMap((findings) => {
    const [first] = findings as [Diagnostic];
    const inFile = (versions.get(first.file) ?? []).flatMap((version) => version.edits);
    const own = inFile.filter(({ rule }) => rule === ruleOf(first));
    const bases = (own.length > 0 ? own : inFile).map(({ basis }) => basis).sort(weakestFirst);
    return findings.map((_, index) => ({ rule: ruleOf(first), basis: bases[index] ?? bases[0] ?? weakest }));
  });
  return counted(each).map(([{ rule, basis }, count]) => ({ rule, count, basis }));
}

export function leftRows({ after, left, skipped }: Fixes, isWanted: (rule: string) => boolean): LeftRow[] {
  const reasons = groupBy(left, ({ rule, file }) => `${rule}\0${file}`);
  const each = [...groupBy(debtOf(after), byRuleAndFile)].flatMap(([key, findings]) =>
    findings.map((finding, index) => {
      const own = reasons.get(key)?.[index] ?? reasons.get(key)?.[0];
      const reason = own?.refused ? `its fix ${inGeneral(own.reason)}` : own?.reason;
      const ofFile = skipped.get(finding.file)?.replace(/^(?!its )/, "its file's fix ");
      const rule = ruleOf(finding);
      return { rule, reason: isWanted(rule) ? (ofFile ?? reason ?? NO_FIX) : "another rule was asked for" };
    }),
  );
  return counted(each).map(([{ rule, reason }, count]) => ({ rule, count, reason }));
}

/** Without the place, so that the same reason makes one row. */
const inGeneral = (reason: string): string =>
  reason.replace(/(?<=finding|type error) in .*|(?<=linting) .*/s, "");

/** The rule with the most first, and its rows by size. */
function counted<Row extends { rule: string }>(rows: readonly Row[]): [Row, number][] {
  const bySize = <Group extends unknown[]>(groups: Map<string, Group>): Group[] =>
    [...groups.values()].sort((a, b) => b.length - a.length);
  return bySize(groupBy(rows, ({ rule }) => rule)).flatMap((own) =>
    bySize(groupBy(own, (row) => JSON.stringify(row))).map((same): [Row, number] => [
      same[0] as Row,
      same.length,
    ]),
  );
}

export function fileRows(versions: readonly Version[]): FileRow[] {
  return [...groupBy(versions, ({ file }) => file)].map(([file, own]) => {
    const bases = own.flatMap(({ edits }) => edits.map(({ basis }) => basis)).sort(weakestFirst);
    return { file, bases: [...new Set(bases)].reverse().join(", "), checkedBy: own.at(-1)?.checkedBy };
  });
}
