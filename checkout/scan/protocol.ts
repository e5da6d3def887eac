import type { Diagnostic, RuleInfo, RuleSet, Suppression, UnknownFile } from "./result.ts";

export interface LintJob {
  repositoryRoot: string;
  flags: string[];
  patterns: string[];
  /** Write this rule's autofixes to disk, and report on the fixed text. */
  fixRule?: string;
  /** Events go here, a JSON line each: plugins may print to stdout, and a file outlives a killed child. */
  eventsFile: string;
}

export type Report = Omit<Diagnostic, "file" | "fingerprint"> & { suppression?: Suppression };

export type FileResult =
  { state: "linted"; ruleSet: string; reports: Report[] } | { state: UnknownFile["reason"]; detail: string };

export type LintEvent =
  | { type: "found"; eslintVersion: string; files: string[] }
  | { type: "rule-set"; key: string; rules: RuleSet }
  | { type: "rule"; ruleId: string; info: RuleInfo }
  | { type: "file"; file: string; result: FileResult }
  | { type: "fixed"; file: string }
  | { type: "done" };
