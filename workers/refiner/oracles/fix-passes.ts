import type { Trial } from "../runner/trial.ts";
import { faultInFix, type Oracle } from "./oracle.ts";

/** ESLint stops after ten. Deeply nested code can rightly need a few more. */
const MOST_PASSES = 15;

interface Ending {
  state: "settled" | "endless";
  last: Trial;
}

const endings = new WeakMap<Trial, Ending>();
const hasFix = (reports: readonly { fix?: unknown }[]): boolean => reports.some(({ fix }) => fix);

/** Fixes a snippet again and again, as `eslint --fix` does. */
function fixRepeatedly(trial: Trial): Ending {
  const seen = new Set<string>();
  let last = trial;
  while (hasFix(last.reports)) {
    const { code } = last.example;
    if (seen.has(code) || seen.size > MOST_PASSES + trial.reports.length) return { state: "endless", last };
    seen.add(code);
    last = last.on(last.fixed);
  }
  return { state: "settled", last };
}

/** Undefined if there is at most one autofix, and its output needs no other. */
function endingOf(trial: Trial): Ending | undefined {
  const autofixes = trial.fixes.filter(({ suggestion }) => !suggestion);
  const goesOn = autofixes.some(({ after }) => after.state === "linted" && hasFix(after.reports));
  if (autofixes.length <= 1 && !goesOn) return undefined;
  if (!endings.has(trial)) endings.set(trial, fixRepeatedly(trial));
  return endings.get(trial);
}

export const unparsableFix: Oracle = (trial) => {
  for (const applied of trial.fixes) {
    if (applied.after.state === "unparsable")
      return faultInFix(
        applied,
        `writes code that does not parse: ${applied.after.problem.replace(/\.$/, "")}`,
      );
  }
  const last = endingOf(trial)?.last;
  const report = trial.reports.find(({ fix }) => fix);
  if (!report || last?.outcome.state !== "unparsable") return undefined;
  const fault = `writes code that does not parse once all fixes are applied: ${last.outcome.problem.replace(/\.$/, "")}`;
  return faultInFix({ report, suggestion: false, output: last.example.code }, fault);
};

export const endlessFix: Oracle = (trial) => {
  const report = trial.reports.find(({ fix }) => fix);
  const ending = report && endingOf(trial);
  if (!report || ending?.state !== "endless") return undefined;
  const output = trial.fixed;
  const fault =
    output === trial.example.code
      ? "changes nothing, so the report stays"
      : "is reported and fixed again without end";
  const isHarmless = ending.last.fixed === ending.last.example.code;
  return { ...faultInFix({ report, suggestion: false, output }, fault), isHarmless };
};
