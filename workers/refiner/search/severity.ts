import { isAboutChange, isAboutFix, isAboutVerdict, type Check } from "../checks.ts";
import type { RuleFinding } from "../finding.ts";
import { faultOf, type Candidate } from "./candidates.ts";

/** True, but seldom worth a maintainer's time until it happens to someone. */
const slightChecks: Check[] = ["missed-report", "lost-comment", "captured-name", "duplicate-report"];

/** Whether people write such code, and would mind what the rule does with it. */
export function severityOf(candidate: Candidate, occurs: boolean): RuleFinding["severity"] {
  const { check, variation, rare, isMistake, hasRareSyntax, accepted, fromOtherRule, observation } =
    candidate;
  if (check === "lost-comment" && observation.suggestion) return "minor";
  if (occurs && !accepted) return "serious";
  const isOwnExample = !variation && !fromOtherRule;
  if (isMistake || observation.isHarmless || (hasRareSyntax && !isOwnExample)) return "minor";
  // A crash stops all linting, and an editor lints half-written code too.
  if (check === "throws" || check === "hang") return "serious";
  if (rare || accepted) return "minor";
  // The report is right all the same, and its wording fails only on code that no test has.
  if (check === "broken-message" && variation) return "minor";
  const isGivenByCaller = isOwnExample && check === "missed-report";
  return slightChecks.includes(check) && !isGivenByCaller ? "minor" : "serious";
}

/** What was observed, less the code that it quotes. */
const gistOf = ({ observation }: Candidate): string => observation.observed.replace(/`.*`/, "");

/** Two findings of a rule that share one of these are most likely one bug. */
export function marksOf(candidate: Candidate): string[] {
  const { check, variation, rare, observation } = candidate;
  const marks = [faultOf(candidate)];
  if (isAboutChange(check)) return marks;
  const edit = variation ? [`${isAboutVerdict(check) ? "verdict" : "edit"} ${variation.name}`] : [];
  if (isAboutVerdict(check)) return variation ? edit : marks;
  // A rule that trusts the shape of a call crashes on each odd one, and one guard mends them all.
  if (check === "throws")
    return [...marks, ...edit, rare ? "odd code" : (observation.site ?? "")].filter(Boolean);
  // A fixer that cuts in the wrong place breaks the syntax of one snippet, and the meaning of the next.
  return isAboutFix(check) ? [`fix ${observation.cause}`, gistOf(candidate), ...edit] : marks;
}

/** Only a crash has a stack. Where the same edit causes the same fault in several rules, shared code mostly does. */
export function likelySiteOf(candidate: Candidate): string | undefined {
  const { check, variation } = candidate;
  if (check === "hang") return check;
  if (check === "extra-report") return variation?.name;
  return variation && isAboutFix(check) ? `${variation.name} ${gistOf(candidate)}` : undefined;
}
