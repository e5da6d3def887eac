import type { Places } from "./places.ts";
import type { Diagnostic, RuleInfo, RuleSet, Suppression, UnknownFile } from "./result.ts";

export type LintTask =
  | { kind: "lint"; onlyRule?: string }
  /** Also report what ESLint looks at, and run only the rules whose `earlier` results may no longer stand. */
  | { kind: "trace"; earlier?: Bases; cacheDir: string }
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
  /** These decide only which files are linted, with what config, and what the files' bases say. */
  whole: Input[];
  /** When tracing began. A file changed later may have been read in either state. */
  since: number;
  /** False if native code, a thread or a module loader ran, any of which can read out of the trace's sight. */
  isComplete: boolean;
}

/** What one file's result rests on, beyond the shared inputs. */
export interface Basis {
  /** Covers its text and config. That is all that most rules see. */
  key: string;
  /** A key for each further thing that some of its rules saw. Null can never be confirmed. */
  seen?: Record<string, string | null>;
  /** A second key of the types, which outlasts an edit that keeps a function's inferred return type. */
  inferredTypes?: string | null;
}

/** What a file's reports rest on if they can show the order of a union's members. See `TypeOrder`. */
export interface Ordered {
  project: string;
  program: string | null;
  /** Covers the files that were linted up to this one. Null if the reports may not be ESLint's. */
  history: string | null;
}

/** What a traced run leaves for the next. */
export interface Bases {
  files: Record<string, Basis>;
  /** The rules and plugins that asked for types. */
  typed: string[];
  /** The rules that marked a variable as used, which other rules go by. */
  marking: string[];
  /** See `ImportKeys`. */
  outlines: Record<string, string>;
  ordered: Record<string, Ordered>;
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
  /** With `only`, just those rules ran, and the earlier reports of the others stand. */
  | { type: "file"; file: string; result: FileResult; only?: string[] }
  | { type: "unchanged"; file: string }
  | { type: "fixed"; file: string }
  | { type: "done"; inputs?: TracedInputs; bases?: Bases };
