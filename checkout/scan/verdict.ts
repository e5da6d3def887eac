import { sha256 } from "../../plans/hash.ts";
import { settingsPath } from "../settings.ts";
import { numberer } from "./fingerprint.ts";
import type { FileResult, Report } from "./protocol.ts";
import {
  CONFIG,
  missingRuleOf,
  type RuleInfo,
  type RuleSet,
  type Scan,
  type ScanFailure,
  type UnknownFile,
} from "./result.ts";
import { emptyResult, type RootResult } from "./root-result.ts";
import { depthOf, type LintRoot } from "./roots.ts";
import { describeScope } from "./scope/describe.ts";
import { mostLeftOut } from "./scope/left-out.ts";

export interface ScannedRoot {
  root: Pick<LintRoot, "directory" | "patterns" | "flags" | "env" | "origin">;
  result: RootResult;
}

const configProblem: RuleInfo = {
  description:
    "The ESLint config or a comment names a rule that ESLint cannot find. Load the rule's plugin, or remove the name.",
  fixable: false,
};

/** Joins the roots' results and judges them. */
export function conclude(scanned: readonly ScannedRoot[]): Scan {
  const results = scanned.map(({ result }) => result);
  const ruleSets = Object.fromEntries(results.flatMap((result) => Object.entries(result.ruleSets)));
  const files = filesOf(scanned, ruleSets);
  const found = tally(files);
  const failures = [...results.flatMap(({ failure }) => failure ?? []), ...failuresOf(found.unknown)];
  const started = scanned.filter(({ result }) => result.eslintVersion !== undefined);
  const scope = describeScope(started.map(({ root }) => root));
  const unseen = new Set(results.flatMap(({ leftOut }) => leftOut.filter((file) => !files.has(file))));
  const gap = mostLeftOut([...files.keys()], [...unseen]);
  if (gap && failures.length + found.diagnostics.length === 0) {
    failures.push({ ...gap, message: `${scope} ${gap.message}` });
  }
  const errors = found.diagnostics.filter(({ severity }) => severity === 2).length;
  return {
    verdict: failures.length > 0 ? "failed" : found.diagnostics.length > 0 ? "findings" : "clean",
    errors,
    warnings: found.diagnostics.length - errors,
    suppressed: found.suppressedDiagnostics.length,
    ...(failures.length > 0 && { cause: causeOf(failures) }),
    failures,
    ...found,
    ruleSets,
    ruleCode: Object.fromEntries(results.flatMap(({ ruleCode }) => Object.entries(ruleCode))),
    rules: {
      ...Object.fromEntries(results.flatMap(({ rules }) => Object.entries(rules))),
      ...([...found.diagnostics, ...found.suppressedDiagnostics].some(({ missingRule }) => missingRule) && {
        [CONFIG]: configProblem,
      }),
    },
    scope: files.size > 0 ? [scope, gap?.message].filter(Boolean).join(" ") : "",
    roots: scanned.map(({ root: { directory, patterns, flags, env }, result: { eslintVersion } }) => ({
      directory,
      patterns,
      flags,
      ...(Object.keys(env).length > 0 && { env }),
      eslintVersion,
    })),
    reused: results.reduce((sum, { reused }) => sum + reused, 0),
  };
}

export function causeOf(failures: readonly ScanFailure[]): string {
  return [...new Set(failures.map(({ message, remedy }) => `${message}\n${remedy}`))].join("\n\n");
}

/** For a scan that could not begin. */
export function failedScan(failure: ScanFailure): Scan {
  const root = { directory: ".", patterns: [], flags: [], env: {}, origin: { kind: "settings" } as const };
  return { ...conclude([{ root, result: emptyResult(failure) }]), roots: [] };
}

type Tally = Pick<Scan, "diagnostics" | "suppressedDiagnostics" | "linted" | "unknown">;

function tally(files: ReadonlyMap<string, FileResult>): Tally {
  const found: Tally = { diagnostics: [], suppressedDiagnostics: [], linted: {}, unknown: [] };
  const numbered = numberer("scan");
  for (const [file, result] of files) {
    if (result.state !== "linted") {
      found.unknown.push({ file, reason: result.state, detail: result.detail });
      continue;
    }
    found.linted[file] = result.ruleSet;
    for (const report of result.reports) {
      const missingRule = missingRuleOf(report);
      const fingerprint = numbered(report.identity);
      const diagnostic = { file, ...report, fingerprint };
      if (missingRule) Object.assign(diagnostic, { ruleId: null, missingRule });
      const { suppression } = report;
      if (suppression) found.suppressedDiagnostics.push({ ...diagnostic, suppression });
      else found.diagnostics.push(diagnostic);
    }
  }
  return found;
}

/** In path order. A file that several roots lint counts once, for those in the innermost directory. */
function filesOf(
  scanned: readonly ScannedRoot[],
  ruleSets: Record<string, RuleSet>,
): Map<string, FileResult> {
  const files = new Map<string, FileResult>();
  const directories = new Map<string, string>();
  for (const { root, result } of scanned.toSorted((a, b) => depthOf(b.root) - depthOf(a.root))) {
    for (const [file, found] of Object.entries(result.files)) {
      const earlier = files.get(file);
      if (earlier && directories.get(file) !== root.directory) continue;
      files.set(file, earlier ? united(earlier, found, ruleSets) : found);
      directories.set(file, root.directory);
    }
  }
  return new Map([...files].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** One file as two commands saw it, each with its config. The rules of both are added to `ruleSets`. */
function united(first: FileResult, second: FileResult, ruleSets: Record<string, RuleSet>): FileResult {
  if (first.state !== "linted") return first;
  if (second.state !== "linted") return second;
  const ruleSet =
    first.ruleSet === second.ruleSet ? first.ruleSet : sha256(first.ruleSet + second.ruleSet).slice(0, 16);
  ruleSets[ruleSet] ??= { ...ruleSets[second.ruleSet], ...ruleSets[first.ruleSet] };
  const weight = ({ suppression, severity }: Report): number => (suppression ? 0 : severity);
  const lightestFirst = [...second.reports, ...first.reports].sort((a, b) => weight(a) - weight(b));
  const reports = [...new Map(lightestFirst.map((report) => [report.identity, report])).values()];
  return {
    state: "linted",
    ruleSet,
    reports: reports.sort((a, b) => a.line - b.line || a.column - b.column),
  };
}

export function failuresOf(unknown: readonly UnknownFile[]): ScanFailure[] {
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
