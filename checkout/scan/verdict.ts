import { settingsPath } from "../settings.ts";
import { numberer } from "./fingerprint.ts";
import type { FileResult } from "./protocol.ts";
import type { Scan, ScanFailure, UnknownFile } from "./result.ts";
import { emptyResult, type RootResult } from "./root-result.ts";
import { rootOf, type LintRoot } from "./roots.ts";

export interface ScannedRoot {
  root: Pick<LintRoot, "directory" | "patterns" | "flags">;
  result: RootResult;
}

/** Joins the roots' results and judges them. */
export function conclude(scanned: readonly ScannedRoot[]): Scan {
  const found = tally(scanned);
  const results = scanned.map(({ result }) => result);
  const failures = [...results.flatMap(({ failure }) => failure ?? []), ...failuresOf(found.unknown)];
  const errors = found.diagnostics.filter(({ severity }) => severity === 2).length;
  const causes = new Set(failures.map(({ message, remedy }) => `${message}\n${remedy}`));
  return {
    verdict: failures.length > 0 ? "failed" : found.diagnostics.length > 0 ? "findings" : "clean",
    errors,
    warnings: found.diagnostics.length - errors,
    suppressed: found.suppressedDiagnostics.length,
    ...(failures.length > 0 && { cause: [...causes].join("\n\n") }),
    failures,
    ...found,
    ruleSets: Object.fromEntries(results.flatMap(({ ruleSets }) => Object.entries(ruleSets))),
    ruleCode: Object.fromEntries(results.flatMap(({ ruleCode }) => Object.entries(ruleCode))),
    rules: Object.fromEntries(results.flatMap(({ rules }) => Object.entries(rules))),
    roots: scanned.map(({ root: { directory, patterns, flags }, result: { eslintVersion } }) => ({
      directory,
      patterns,
      flags,
      eslintVersion,
    })),
    reused: results.reduce((sum, { reused }) => sum + reused, 0),
  };
}

/** For a scan that could not begin. */
export function failedScan(failure: ScanFailure): Scan {
  const root = { directory: ".", patterns: [], flags: [] };
  return { ...conclude([{ root, result: emptyResult(failure) }]), roots: [] };
}

type Tally = Pick<Scan, "diagnostics" | "suppressedDiagnostics" | "linted" | "unknown">;

function tally(scanned: readonly ScannedRoot[]): Tally {
  const found: Tally = { diagnostics: [], suppressedDiagnostics: [], linted: {}, unknown: [] };
  const numbered = numberer("scan");
  for (const [file, result] of filesOf(scanned)) {
    if (result.state !== "linted") {
      found.unknown.push({ file, reason: result.state, detail: result.detail });
      continue;
    }
    found.linted[file] = result.ruleSet;
    for (const report of result.reports) {
      const diagnostic = { file, ...report, fingerprint: numbered(report.identity) };
      const { suppression } = report;
      if (suppression) found.suppressedDiagnostics.push({ ...diagnostic, suppression });
      else found.diagnostics.push(diagnostic);
    }
  }
  return found;
}

/** In path order. A file that two roots lint counts once, for the inner root. */
function filesOf(scanned: readonly ScannedRoot[]): [string, FileResult][] {
  const roots = scanned.map(({ root }) => root);
  const files = new Map<string, FileResult>();
  for (const { root, result } of scanned) {
    for (const [file, found] of Object.entries(result.files)) {
      if (!files.has(file) || rootOf(roots, file) === root) files.set(file, found);
    }
  }
  return [...files].sort(([a], [b]) => (a < b ? -1 : 1));
}

function failuresOf(unknown: readonly UnknownFile[]): ScanFailure[] {
  const kinds = [
    [
      "unparsed",
      "parse_error",
      "could not parse",
      `Correct the syntax or the parser's settings. If the file is not meant to be linted, have ESLint ignore it, or list what you do lint under "scan.patterns" in ${settingsPath}.`,
    ],
    ["crashed", "rule_crashed", "crashed on", "Fix or upgrade the rule, or turn it off for the file."],
  ] as const;
  return kinds.flatMap(([reason, code, verb, remedy]) => {
    const [first, ...others] = unknown.filter((file) => file.reason === reason);
    if (!first) return [];
    const more = others.length > 0 ? ` (and ${others.length} more)` : "";
    const detail = first.detail.replace(/\.?$/, ".");
    return { code, message: `ESLint ${verb} ${first.file}${more}: ${detail}`, remedy };
  });
}
