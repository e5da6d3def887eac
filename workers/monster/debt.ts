import type { OwnerOf } from "../../checkout/owners.ts";
import { ruleOf, type Diagnostic, type RuleInfo, type Scan } from "../../checkout/scan/result.ts";
import { groupBy } from "../../plans/group-by.ts";
import { sha256 } from "../../plans/hash.ts";
import { shorten } from "../../prompts/markdown.ts";

/** What an issue, a fix or a rejection is about. The owner is empty for unowned files. */
export interface Scope {
  rule: string;
  owner: string;
}

export interface Group extends Scope {
  findings: Diagnostic[];
}

/** A scan, arranged for planning. */
export interface Debt {
  scan: Scan;
  ownerOf: OwnerOf;
  /** By scope key, most valuable first. */
  groups: Map<string, Group>;
  reported(rule: string, file: string): Diagnostic[];
  suppressed(rule: string, file: string): Diagnostic[];
  /** The findings with this identity in any file, reported ones before suppressed ones. */
  withIdentity(identity: string): Diagnostic[];
}

export function scopeKey({ rule, owner }: Scope): string {
  return abbreviate(`debt:${rule}:${owner}`, 400);
}

/** Shortens a text so that different texts stay different. */
export function abbreviate(text: string, length: number): string {
  return text.length <= length ? text : `${shorten(text, length - 8)}${sha256(text).slice(0, 8)}`;
}

export function arrangeDebt(scan: Scan, ownerOf: OwnerOf): Debt {
  const groups = [...groupBy(scan.diagnostics, ruleOf)].flatMap(([rule, all]) =>
    [...groupBy(all, ({ file }) => ownerOf(file))].map(([owner, findings]) => ({ rule, owner, findings })),
  );
  const byIdentity = groupBy(
    [...scan.diagnostics, ...scan.suppressedDiagnostics],
    ({ identity }) => identity,
  );
  return {
    scan,
    ownerOf,
    groups: new Map(byValue(groups, scan).map((group) => [scopeKey(group), group])),
    reported: indexByRuleAndFile(scan.diagnostics),
    suppressed: indexByRuleAndFile(scan.suppressedDiagnostics),
    withIdentity: (identity) => byIdentity.get(identity) ?? [],
  };
}

function indexByRuleAndFile(diagnostics: readonly Diagnostic[]): Debt["reported"] {
  const index = groupBy(diagnostics, (diagnostic) => `${ruleOf(diagnostic)}\0${diagnostic.file}`);
  return (rule, file) => index.get(`${rule}\0${file}`) ?? [];
}

const typeWeights: Record<NonNullable<RuleInfo["type"]>, number> = { problem: 4, suggestion: 2, layout: 1 };

/** Size counts on a log scale, so that a few likely bugs come before thousands of style warnings. */
export function byValue(groups: readonly Group[], scan: Scan): Group[] {
  const valued = groups.map((group) => {
    const severityWeight = group.findings.some(({ severity }) => severity === 2) ? 3 : 1;
    const typeWeight = typeWeights[scan.rules[group.rule]?.type ?? "suggestion"];
    return {
      group,
      key: scopeKey(group),
      value: severityWeight * typeWeight * Math.log2(1 + group.findings.length),
    };
  });
  return valued.sort((a, b) => b.value - a.value || (a.key < b.key ? -1 : 1)).map(({ group }) => group);
}

/** Whether ESLint failed as a whole somewhere, and not only on single files, which the scan lists. */
export function stoppedEarly({ failures }: Scan): boolean {
  return failures.some(({ code }) => code !== "parse_error" && code !== "rule_crashed");
}

/** Whether the counts are fit for a trend: ESLint missed no more than one file, or one in a hundred. */
export function isCountable(scan: Scan): boolean {
  const linted = Object.keys(scan.linted).length;
  return !stoppedEarly(scan) && linted > 0 && scan.unknown.length <= Math.max(1, linted / 100);
}

/** Whether the scan cannot say if a file has findings, or is ignored. */
export function isUnjudged(scan: Scan, file: string): boolean {
  return !(file in scan.linted) && (stoppedEarly(scan) || scan.unknown.some((other) => other.file === file));
}

export function countErrors(findings: readonly Diagnostic[]): number {
  return findings.filter(({ severity }) => severity === 2).length;
}
