import type { Check } from "./checks.ts";
import type { RuleFinding, Observation, StatedExample } from "./finding.ts";
import type { Reproducer } from "./reproducer.ts";

// What passes between the refiner and its child process, the only place where a rule's code runs.

/** A rule of the config, by its id, or one that is loaded from `module` and given that id. */
export interface RuleRef {
  rule: string;
  /** Absolute, or relative to the repository. */
  module?: string;
}

export interface OwnRule extends RuleRef {
  /** The tracked file that defines it. */
  file: string;
}

export interface ExamineRequest extends RuleRef {
  examples: StatedExample[];
  /** Whether an example on which the rule disagrees with its author is a finding. */
  trusted: boolean;
  sourceText: string;
  /** Files known to have a report or a crash. They are tried before all others. */
  reportedFiles: string[];
  /** False tries only `reportedFiles`, as they are. */
  vary: boolean;
  budgetMs: number;
  seed: number;
}

export interface Examination {
  rule: string;
  /** Whether the config turns it on for some file. */
  enabled: boolean;
  /** Worst first. */
  findings: RuleFinding[];
  examples: number;
  /** How many seeds the rule reports. With none, only crashes can be found. */
  reportedExamples: number;
  files: number;
  variants: number;
  /** Why some examples could not be linted. */
  unusable: string[];
}

export type Rerun =
  | ({ status: "reproduces"; check: Check; enabled: boolean } & Observation)
  | { status: "passes"; enabled: boolean }
  /** The rule is gone, or no longer does its job. */
  | { status: "silenced"; reason: string }
  | { status: "unknown"; reason: string };

export interface Tasks {
  survey: { request: { candidates: string[] }; reply: OwnRule[] };
  examine: { request: ExamineRequest; reply: Examination };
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
  task: Kind;
  requests: Tasks[Kind]["request"][];
  /** One line for each answer, so that a child that dies loses only the request that killed it. */
  answersFile: string;
}
