import type { Places } from "./places.ts";
import type { Diagnostic, RuleInfo, RuleSet, Suppression, UnknownFile } from "./result.ts";

export type LintTask =
  | { kind: "lint"; onlyRule?: string }
  /** Also report what ESLint looks at, and skip each file that still has its known key. */
  | { kind: "trace"; knownKeys: Record<string, string> }
  /** Write one rule's autofixes to disk. */
  | { kind: "fix"; ruleId: string };

export interface LintJob {
  task: LintTask;
  places: Places;
  flags: string[];
  patterns: string[];
  /** Where `patterns` are chosen files, only those count that these patterns would lint. */
  within?: string[];
  /** The repository-relative files to tell about if they are neither linted nor ignored. */
  expected: string[];
  /** Events go here, a JSON line each: plugins may print to stdout, and a file outlives a killed child. */
  eventsFile: string;
}

/** Something outside the process that ESLint looked at. `program` is another program, which can see anything. */
export type Input = [
  kind: "content" | "presence" | "listing" | "location" | "env" | "today" | "program",
  target: string,
];

export interface TracedInputs {
  /** Any file's result may depend on these. */
  shared: Input[];
  /** These decide only which files are linted, with what config, and the results that have no key. */
  whole: Input[];
  /** When tracing began. A file changed later may have been read in either state. */
  since: number;
}

export type Report = Omit<Diagnostic, "file" | "fingerprint"> & { suppression?: Suppression };

export type FileResult =
  { state: "linted"; ruleSet: string; reports: Report[] } | { state: UnknownFile["reason"]; detail: string };

export type LintEvent =
  | { type: "found"; eslintVersion: string; files: string[]; leftOut: string[] }
  /** The first of a traced run's inputs, as soon as they are known. */
  | { type: "loaded"; inputs: Input[] }
  | { type: "rule-set"; key: string; rules: RuleSet }
  | { type: "rule"; ruleId: string; info: RuleInfo }
  /** `key` covers the text and config of a file whose rules see nothing else. */
  | { type: "file"; file: string; result: FileResult; key?: string }
  | { type: "unchanged"; file: string; key: string }
  | { type: "fixed"; file: string }
  | { type: "done"; inputs?: TracedInputs };
