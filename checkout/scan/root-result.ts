import type { FileResult } from "./protocol.ts";
import type { RuleInfo, RuleSet, ScanFailure } from "./result.ts";

/** What ESLint said in one lint root, before the suppressions file is applied. */
export interface RootResult {
  eslintVersion?: string;
  files: Record<string, FileResult>;
  ruleSets: Record<string, RuleSet>;
  ruleCode: Record<string, string>;
  rules: Record<string, RuleInfo>;
  reused: number;
  /** In a guessed scope, the tracked source files that were not linted and that no ignore rule covers. */
  leftOut: string[];
  /** Why ESLint did not get to the end. */
  failure?: ScanFailure;
}

export function emptyResult(failure?: ScanFailure): RootResult {
  const why = failure && { code: failure.code, message: failure.message, remedy: failure.remedy };
  return { files: {}, ruleSets: {}, ruleCode: {}, rules: {}, reused: 0, leftOut: [], failure: why };
}
