import type { Repository } from "../../../checkout/repository.ts";
import type { Scan } from "../../../checkout/scan/result.ts";
import type { LintRoot } from "../../../checkout/scan/roots.ts";
import type { MonsterSettings } from "../../../plans/settings/monster.ts";
import type { Basis } from "../proof/basis.ts";
import type { ChecksCopy } from "./checks-copy.ts";

// What passes between the fix engine and its child process. Paths are relative to the repository.

/** The findings that become one commit. */
export interface Stage {
  rules: string[];
  files: string[];
  layout: boolean;
}

export interface FixTask {
  stages: Stage[];
  /** Someone else's texts, to be judged in place of making any. */
  edited?: Record<string, string>;
  /** Whether a fix may bring a helper in a new file. */
  mayAddFiles?: boolean;
}

export interface FixJob extends FixTask {
  copy: Repository;
  /** Present if the settings name checks. */
  checksCopy?: ChecksCopy;
  root: LintRoot;
  settings: MonsterSettings;
  rules: Scan["rules"];
  resultFile: string;
}

/** A file's text after one pass of a stage. */
export interface Version {
  stage: number;
  file: string;
  text: string;
  /** One for each edit. `line` is in the text before it. */
  edits: { rule: string; basis: Basis; line: number; followUp: boolean }[];
  /** The errors that are left, by rule, for the suppressions file. */
  errors: Record<string, number>;
  /** The version of TypeScript whose check covered it. */
  checkedBy?: string;
}

export interface LeftFinding {
  file: string;
  rule: string;
  line: number;
  /** Whether there was an edit, and it was refused. */
  refused: boolean;
  reason: string;
}

export interface FixReport {
  /** In the order in which they were made. */
  versions: Version[];
  left: LeftFinding[];
  /** The stages' files that this root lints. */
  linted: string[];
}

/** Marks our lines among whatever plugins print. */
export const PROGRESS = "eslint-factory-progress: ";
