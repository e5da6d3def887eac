import type { Scope } from "../convention.ts";
import type { RuleForm } from "../forms/form.ts";
import type { History } from "../history/history.ts";
import type { Example } from "../rule/examples.ts";
import type { Dialect } from "../rule/source.ts";
import type { ParsedFile } from "../syntax/parse.ts";
import type { LintConfig } from "../tree/lint-config.ts";
import type { Modules } from "../tree/modules.ts";
import type { Tree, Violation } from "../tree/tree.ts";

/** One way of finding rules. To add one, write its file and list it in `all.ts`. */
export interface Source<Reading = unknown> {
  name: string;
  /** What it needs to know of one file, as JSON. Each file is parsed once for all sources, and the answer is cached. */
  read?(file: ParsedFile): Reading | undefined;
  find(context: MiningContext, readings: ReadonlyMap<string, Reading>): Finding[] | Promise<Finding[]>;
}

export interface MiningContext {
  root: string;
  tree: Tree;
  modules: Modules;
  history: History;
  config: LintConfig;
}

export type Finding = Proposal | NearMiss;

/** What looked like a rule, and why it is none. */
export interface NearMiss {
  before: string;
  after: string;
  filter: string;
}

export interface Proposal {
  /** What it is about, stable from day to day. A rule that joins several has the key of each, or their
   * common start, which ends in a dot. */
  keys: [string, ...string[]];
  /** The plainest first. */
  names: string[];
  /** Code with holes. */
  before: string;
  after: string;
  /** The other old forms of the same convention. */
  variants?: { before: string; after: string }[];
  message: string;
  form: RuleForm;
  /** The rule as a module, before formatting. A rule in the form `module` always has one. */
  moduleText?(dialect: Dialect, helpersFrom: string): string;
  scope: Scope;
  evidence: Evidence;
  violations: Violation[];
  /** Whether a violation probably misbehaves today, as opposed to breaking a convention. */
  showsBugs: boolean;
  /** Examples on which the rule is right, as a module at `exampleFile`. */
  examples: Example[];
  exampleFile: string;
  /** From 20 it shows likely bugs, from 10 a convention is being broken, and below that it guards. */
  score: number;
  /** The old form is gone, and has not been seen for long. */
  isDormant?: boolean;
  /** It is right, but the case for it is thin. It is listed only where there is no other rule. */
  isMinor?: boolean;
}

export interface Evidence {
  /** One or two sentences. */
  summary: string;
  edits: number;
  /** Those with the most edits first. */
  commits: { hash: string; subject: string; edits: number }[];
  /** Uses of the new form today. */
  adopted: number;
  /** Violations written after the team had made the change. */
  drift: number;
  definition?: Violation;
  /** The documentation of the rule or the API. */
  url?: string;
}

/** Evidence from today's code alone. */
export const evidenceOf = (summary: string, adopted: number, more: Partial<Evidence> = {}): Evidence => ({
  summary,
  edits: 0,
  commits: [],
  adopted,
  drift: 0,
  ...more,
});
