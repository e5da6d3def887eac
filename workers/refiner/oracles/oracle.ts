import { shorten } from "../../../prompts/markdown.ts";
import type { Observation } from "../finding.ts";
import { topicOf, type AppliedFix, type Trial } from "../runner/trial.ts";
import type { Source } from "../syntax/nodes.ts";

/** Judges one trial. `control` is nearly the same code, which the rule gets right. */
export type Oracle = (trial: Trial, control?: Trial) => Observation | undefined;

export const quote = (code: string): string => `\`${shorten(code.trim().replace(/\s+/g, " "), 160)}\``;

/** `fault` completes "The autofix …". */
export function faultInFix(
  { report, suggestion, output }: Omit<AppliedFix, "after" | "before" | "edit">,
  fault: string,
): Observation {
  return {
    observed: `The ${suggestion ? "suggestion" : "autofix"} ${fault}.`,
    cause: topicOf(report),
    line: report.line,
    column: report.column,
    output,
    suggestion,
  };
}

/** An oracle that looks at each fix whose output parses. */
export function eachFix(
  faultOf: (applied: AppliedFix, after: Source, trial: Trial) => string | undefined,
): Oracle {
  return (trial) => {
    for (const applied of trial.fixes) {
      const fault = applied.after.state === "linted" && faultOf(applied, applied.after.source, trial);
      if (fault) return faultInFix(applied, fault);
    }
    return undefined;
  };
}
