import { checkNames, type Check } from "./checks.ts";
import type { Example, Reproducer } from "./reproducer.ts";

export interface Place {
  file: string;
  line: number;
}

/** What an oracle saw. */
export interface Observation {
  observed: string;
  /** Tells this fault from others that the same check finds. It names no position, so it outlives edits. */
  cause: string;
  line: number;
  column: number;
  /** The code after the faulty fix. */
  output?: string;
  /** Whether that fix was only a suggestion. */
  suggestion?: boolean;
}

export interface RuleFinding extends Reproducer, Observation {
  check: Check;
  filename: string;
  options: unknown[];
  expected: string;
  /** The variation that exposed it, or `as-written`. */
  variation: string;
  /** What RuleTester should expect of the fixed rule: the reports on the code, or on its control if missed. */
  errors: number;
  /** Where it happens in the repository's own code. */
  occurrences: Place[];
}

export interface StatedExample extends Example {
  /** What its author says of it. Examples from docs say nothing. */
  verdict?: "valid" | "invalid";
}

export const AS_WRITTEN = "as-written";
export const MOST_FINDINGS = 10;

/** Crashes, harmful fixes and false positives are serious. A missed report is serious only in real code. */
export function isSerious({ check, suggestion, variation, occurrences }: RuleFinding): boolean {
  if (occurrences.length > 0 || variation === AS_WRITTEN) return true;
  if (check === "lost-comment") return !suggestion;
  // This false positive is rare: it needs a variable that is named like the member.
  if (check === "extra-report") return variation !== "variable-key";
  return check !== "missed-report" && check !== "captured-name";
}

/** Worst first: what occurs in real code, then by harm, then autofixes before suggestions. */
export function byHarm(a: RuleFinding, b: RuleFinding): number {
  return (
    Math.sign(b.occurrences.length) - Math.sign(a.occurrences.length) ||
    checkNames.indexOf(a.check) - checkNames.indexOf(b.check) ||
    b.occurrences.length - a.occurrences.length ||
    Number(a.suggestion ?? false) - Number(b.suggestion ?? false)
  );
}
