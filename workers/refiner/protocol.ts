import type { Check } from "./checks.ts";
import type { RuleFinding, Observation, StatedExample } from "./finding.ts";
import type { Reproducer } from "./reproducer.ts";
import type { Branch } from "./runner/branches.ts";

// What passes between the refiner and its child process, the only place where a rule's code runs.

/** A rule of the config, by its id, or one that is loaded from `module` and given that id. */
export interface RuleRef {
  rule: string;
  /** Absolute, or relative to the repository. */
  module?: string;
  /** The source of one of the repository's own rules. It is run in place of a build that the config may load. */
  ruleFile?: string;
}

export interface OwnRule extends RuleRef {
  ruleFile: string;
}

export interface ExamineRequest extends RuleRef {
  /** `rule` is as a user typed it, and may be the bare name of one of the repository's own. */
  isNamedByUser?: boolean;
  /** From its docs, or from the caller. */
  examples: StatedExample[];
  /** A test file that the caller gave. */
  testFile?: string;
  /** Whether the caller gave the examples. Then one on which the rule disagrees with its author is a finding. */
  trusted: boolean;
  sourceText: string;
  /** Files known to have a report or a crash. They are tried before all others. */
  reportedFiles: string[];
  /** False tries only `reportedFiles`, as they are. */
  vary: boolean;
  /** The budget. */
  variants: number;
  /** A cap on the processor time. */
  limitMs: number;
  seed: number;
  /** The earlier text of each changed file. With it, only what the change did to the rule is a finding. */
  before?: Record<string, string>;
}

export interface Examination {
  rule: string;
  /** Whether the config turns it on for some file. */
  enabled: boolean;
  /** Worst first. */
  findings: RuleFinding[];
  /** How many cases its tests hold. */
  cases: number;
  /** How many examples were used. */
  examples: number;
  /** How many cases of other rules it was tried on. */
  otherCases: number;
  /** How many seeds the rule reports. With none, only crashes can be found. */
  reportedExamples: number;
  files: number;
  variants: number;
  /** Why some examples could not be linted. */
  unusable: string[];
  /** What was not checked, and why, as sentences. */
  skipped: string[];
  /** The ways through its source that neither an example nor a variant took. */
  uncovered: Branch[];
}

interface Setting {
  enabled: boolean;
  /** The config did not load, and so did not switch the rule off. */
  lacksConfig?: boolean;
}

export type Rerun =
  | ({ status: "reproduces"; check: Check; rareSyntax: string[] } & Setting & Observation)
  | ({ status: "passes" } & Setting)
  /** The rule is gone, or no longer does its job. */
  | { status: "silenced"; reason: string }
  | { status: "unknown"; reason: string };

export interface Tasks {
  survey: { request: object; reply: OwnRule[] };
  examine: {
    request: ExamineRequest;
    /** Null for a rule that the change in `before` does not touch. */ reply: Examination | null;
  };
  rerun: { request: Reproducer; reply: Rerun };
}
export type Task = keyof Tasks;

export interface Failure {
  code: string;
  message: string;
  remedy: string;
}

export type Answer<Reply> = { reply: Reply } | { failure: Failure };

export interface Job<Kind extends Task = Task> {
  repositoryRoot: string;
  /** The lint root, its flags, and the source files under it. */
  directory: string;
  flags: string[];
  files: string[];
  /** All the repository's source files, and those of them that look as if they define a rule. */
  sources: string[];
  candidates: string[];
  task: Kind;
  requests: Tasks[Kind]["request"][];
  /**
   * A child takes a request by creating the file named after its index here, and writes its answer there.
   * So children share the work evenly, and one that dies loses only the request that killed it.
   */
  answersFolder: string;
  /** After this long a child takes no more requests, and so ends within its time limit. */
  takesForMs: number;
}
