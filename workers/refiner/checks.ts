export const kinds = [
  "crash",
  "fix-syntax",
  "fix-meaning",
  "fix-comments",
  "false-positive",
  "false-negative",
  "message",
] as const;
export type Kind = (typeof kinds)[number];

interface CheckInfo {
  kind: Kind;
  /** Completes "The rule …". */
  headline: string;
  expected: string;
}

const UNTESTED = "The same as before, or a test that shows the change to be meant.";

/** Everything that the refiner can prove about a rule, most harmful first. */
export const checks = {
  hang: { kind: "crash", headline: "never finishes", expected: "Linting finishes." },
  throws: { kind: "crash", headline: "crashes", expected: "Linting finishes without an exception." },
  "unparsable-fix": {
    kind: "fix-syntax",
    headline: "writes code that does not parse",
    expected: "The fixed code parses, or no fix is offered.",
  },
  "regrouping-fix": {
    kind: "fix-meaning",
    headline: "regroups the code around its fix",
    expected: "The fix adds the parentheses, braces or semicolon that it needs, or is not offered.",
  },
  "unbinding-fix": {
    kind: "fix-meaning",
    headline: "leaves a name undefined",
    expected: "Every name still has its declaration after the fix, or no fix is offered.",
  },
  "behaviour-change": {
    kind: "fix-meaning",
    headline: "changes what the code does",
    expected: "The code behaves the same after the autofix, or there is no autofix.",
  },
  "changed-pattern": {
    kind: "fix-meaning",
    headline: "changes what a regular expression matches",
    expected: "The pattern matches the same texts after the autofix, or there is no autofix.",
  },
  "lossy-fix": {
    kind: "fix-meaning",
    headline: "drops part of the code",
    expected: "The autofix keeps that part, or is not offered.",
  },
  "dropped-value": {
    kind: "fix-meaning",
    headline: "drops a value that is known only at run time",
    expected: "The autofix keeps the expression, or is not offered.",
  },
  "dropped-call": {
    kind: "fix-meaning",
    headline: "drops a call",
    expected: "The call is still made after the autofix, or there is no autofix.",
  },
  "unawaited-callback": {
    kind: "fix-meaning",
    headline: "makes a callback async that nothing awaits",
    expected: "No autofix is offered inside such a callback.",
  },
  "endless-fix": {
    kind: "fix-meaning",
    headline: "never finishes fixing",
    expected: "Repeated fixing ends in code that the rule does not fix again.",
  },
  "extra-report": { kind: "false-positive", headline: "reports correct code", expected: "No report." },
  "duplicate-report": {
    kind: "false-positive",
    headline: "reports one thing twice",
    expected: "One report.",
  },
  "lost-comment": {
    kind: "fix-comments",
    headline: "deletes a comment",
    expected: "The fix keeps the comment, or is not offered.",
  },
  "broken-message": {
    kind: "message",
    headline: "prints a broken message",
    expected: "The message is complete and names each thing once.",
  },
  "captured-name": {
    kind: "fix-meaning",
    headline: "writes a global's name where a local variable hides it",
    expected: "No fix is offered where the global is hidden.",
  },
  "missed-report": { kind: "false-negative", headline: "misses a violation", expected: "A report." },
  "lost-report": { kind: "false-negative", headline: "no longer reports this", expected: UNTESTED },
  "new-report": { kind: "false-positive", headline: "now reports this", expected: UNTESTED },
  "changed-fix": { kind: "fix-meaning", headline: "now fixes this differently", expected: UNTESTED },
} as const satisfies Record<string, CheckInfo>;

export type Check = keyof typeof checks;
export const checkNames = Object.keys(checks) as Check[];

export const isAboutVerdict = (check: Check): boolean =>
  check === "missed-report" || check === "extra-report";

export const isAboutFix = (check: Check): boolean => checks[check].kind.startsWith("fix-");

/** These compare a rule with its earlier version. */
export const changeChecks = ["lost-report", "new-report", "changed-fix"] as const;
export const isAboutChange = (check: Check): boolean => changeChecks.some((each) => each === check);
