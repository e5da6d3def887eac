import { shorten } from "../../../prompts/markdown.ts";
import type { Observation } from "../finding.ts";
import type { Source } from "../lab/syntax.ts";
import { topicOf, type Repair, type Trial } from "../lab/trial.ts";

/** Judges one trial. `control` is nearly the same code, which the rule gets right. */
export type Oracle = (trial: Trial, control?: Trial) => Observation | undefined;

export const quote = (code: string): string => `\`${shorten(code.trim().replace(/\s+/g, " "), 160)}\``;

/** `fault` completes "The autofix …". */
export function blame(
  { report, suggestion, output }: Omit<Repair, "after" | "before" | "edit">,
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
export function eachRepair(
  faultOf: (repair: Repair, after: Source, trial: Trial) => string | undefined,
): Oracle {
  return (trial) => {
    for (const repair of trial.repairs) {
      const fault = repair.after.state === "linted" && faultOf(repair, repair.after.source, trial);
      if (fault) return blame(repair, fault);
    }
    return undefined;
  };
}
