export interface Diagnostic {
  /** Relative to the repository, with forward slashes. */
  file: string;
  /** Null for ESLint's own reports, such as an unused disable comment. */
  ruleId: string | null;
  /** The rule that the config or a comment names and ESLint cannot find. `ruleId` is then null. */
  missingRule?: string;
  line: number;
  column: number;
  endLine?: number;
  endColumn?: number;
  /** As in ESLint: 1 is a warning, 2 an error. */
  severity: 1 | 2;
  message: string;
  messageId?: string;
  /** The autofix, if there is one. */
  fix?: { range: [number, number]; text: string };
  /** The first of ESLint's suggestions, if it has any. */
  suggested?: { range: [number, number]; text: string };
  /** 16 hex digits, unique within its file. It depends on no other file, nor on the file's name. */
  identity: string;
  /** 16 hex digits, unique within the scan: the identity, numbered in path order where files share one. */
  fingerprint: string;
}

/** A disable comment, or an entry in ESLint's suppressions file. See `DisableComment` for `isDecision`. */
export type Suppression =
  { kind: "directive"; justification: string; isDecision: boolean } | { kind: "file" };

export interface SuppressedDiagnostic extends Diagnostic {
  suppression: Suppression;
}

/** A file that ESLint should have judged, and did not. */
export interface UnknownFile {
  file: string;
  reason: "unparsed" | "crashed" | "not_reached";
  detail: string;
}

export interface RuleInfo {
  url?: string;
  description?: string;
  type?: "problem" | "suggestion" | "layout";
  fixable: boolean;
  needsTypes?: true;
}

/** The rules that are on, each with its severity and options. */
export type RuleSet = Record<string, [severity: 1 | 2, ...options: unknown[]]>;

export interface ScanFailure {
  /** A stable snake_case name, such as `no_eslint`, `timeout` or `parse_error`. */
  code: string;
  message: string;
  remedy: string;
}

export interface Scan {
  verdict: "clean" | "findings" | "failed";
  errors: number;
  warnings: number;
  suppressed: number;
  /** Every failure with its remedy, as text. Present exactly when the verdict is `failed`. */
  cause?: string;
  failures: ScanFailure[];
  /** By file, then position. A failed scan still has those of the files that were linted. */
  diagnostics: Diagnostic[];
  suppressedDiagnostics: SuppressedDiagnostic[];
  /** Each file that was linted to the end, with its key in `ruleSets`. See `rulesFor`. */
  linted: Record<string, string>;
  ruleSets: Record<string, RuleSet>;
  /** A digest of each of the repository's own rules. Empty for a scan without the cache. */
  ruleCode: Record<string, string>;
  unknown: UnknownFile[];
  /** Of the rules that reported something. */
  rules: Record<string, RuleInfo>;
  /** One line on what was linted, and where that came from. Empty if ESLint found no file. */
  scope: string;
  /** Where and how ESLint ran. `eslint ...flags ...patterns` in `directory`, with `env`, reproduces it. */
  roots: {
    directory: string;
    patterns: string[];
    flags: string[];
    env?: Record<string, string>;
    eslintVersion?: string;
  }[];
  /** How many files' results came from the cache. */
  reused: number;
}

/** Stands in for a rule where ESLint names none, as for an unused disable comment. */
export const DIRECTIVES = "eslint-directives";

/** Stands in for a rule where the config or a comment names one that ESLint cannot find. */
export const CONFIG = "eslint-config";

export const ruleOf = ({ ruleId, missingRule }: Diagnostic): string =>
  ruleId ?? (missingRule ? CONFIG : DIRECTIVES);

/** ESLint reports a rule that it cannot find as if that rule had spoken. */
export function missingRuleOf({
  ruleId,
  message,
}: Pick<Diagnostic, "ruleId" | "message">): string | undefined {
  if (!ruleId || !message.includes(ruleId)) return undefined;
  const openings = [
    `Definition for rule '${ruleId}' was not found`,
    `Rule '${ruleId}' was removed and replaced`,
  ];
  return openings.some((opening) => message.startsWith(opening)) ? ruleId : undefined;
}

/** What is still to be fixed though ESLint does not report it: all that is hidden, unless by a decision. */
export function suppressedDebt({ suppressedDiagnostics }: Scan): SuppressedDiagnostic[] {
  return suppressedDiagnostics.filter(
    ({ suppression }) => suppression.kind === "file" || !suppression.isDecision,
  );
}

/** The rules that ran on a file, after its inline config. Undefined if it is ignored, gone or unknown. */
export function rulesFor(scan: Scan, file: string): RuleSet | undefined {
  return scan.ruleSets[scan.linted[file] ?? ""];
}
