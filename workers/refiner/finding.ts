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
  /** Whether the code ends up no worse than it was. */
  isHarmless?: boolean;
  /** The file and function that threw, or else what rules with one faulty helper would have in common. */
  site?: string;
}

export interface RuleFinding extends Reproducer, Observation {
  check: Check;
  severity: "serious" | "minor";
  fault: string;
  filename: string;
  options: unknown[];
  expected: string;
  /** The variation that exposed it, or `as-written`. */
  variation: string;
  /** A RuleTester case that was run, and fails today. */
  testCase?: string;
  /** Other rules with the same fault, most likely from shared code. */
  alsoIn?: string[];
  /** It is minor only because a serious finding is most likely the same bug. */
  isRepeat?: boolean;
  /** Whether the baseline lists it. */
  known?: boolean;
  /** Where it happens in the repository's own code. */
  occurrences: Place[];
}

export interface StatedExample extends Example {
  /** What its author says of it. Examples from docs say nothing. */
  verdict?: "valid" | "invalid";
}

export const AS_WRITTEN = "as-written";
export const MOST_FINDINGS = 10;

export const isSerious = ({ severity }: RuleFinding): boolean => severity === "serious";

/** Worst first: serious ones, then what occurs in real code, then by harm, then autofixes before suggestions. */
export function byHarm(a: RuleFinding, b: RuleFinding): number {
  return (
    Number(isSerious(b)) - Number(isSerious(a)) ||
    Math.sign(b.occurrences.length) - Math.sign(a.occurrences.length) ||
    checkNames.indexOf(a.check) - checkNames.indexOf(b.check) ||
    b.occurrences.length - a.occurrences.length ||
    Number(a.suggestion ?? false) - Number(b.suggestion ?? false)
  );
}
