import { changeChecks, type Check } from "../checks.ts";
import { AS_WRITTEN, type Observation, type Place } from "../finding.ts";
import { oracles, universalChecks, type OracleName } from "../oracles/all.ts";
import type { Example } from "../reproducer.ts";
import type { Trial } from "../runner/trial.ts";
import type { Unlikeliness, Variation } from "../variations/variation.ts";

/** A fault that was seen once, and is yet to be shrunk and confirmed. */
export interface Candidate extends Unlikeliness {
  check: Check;
  example: Example;
  control?: string;
  observation: Observation;
  variation?: Variation;
  detail?: string;
  /** Set if it was seen in the repository's own code. */
  place?: Place;
  /** Whether it was seen on a case of another rule, as written. */
  fromOtherRule?: boolean;
  hasRareSyntax?: boolean;
  /** Whether one of the rule's tests has the same fault, so that its author has seen it. */
  accepted?: boolean;
}

/** For these checks, the oracle's cause identifies the fault. For the rest, another variation means another fault. */
const causeIsComplete: Check[] = [
  "hang",
  "throws",
  "lost-comment",
  "broken-message",
  "endless-fix",
  "captured-name",
  "duplicate-report",
  "unawaited-callback",
  ...changeChecks,
];

export const faultOf = ({ check, observation }: Candidate): string => `${check} ${observation.cause}`;

export function causeOf({ check, observation, variation, detail }: Candidate): string {
  const origin = causeIsComplete.includes(check) ? [] : [variation?.name ?? AS_WRITTEN, detail];
  return [observation.cause, ...origin].filter(Boolean).join(" ");
}

export function runOracles(
  trial: Trial,
  checks: readonly OracleName[] = trial.linter.previous
    ? [...universalChecks, ...changeChecks]
    : universalChecks,
  control?: Trial,
): Candidate[] {
  return checks.flatMap((check) => {
    const observation = oracles[check](trial, control);
    return observation
      ? [{ check, example: trial.example, control: control?.example.code, observation }]
      : [];
  });
}

export function hangOn(example: Example): Candidate {
  const observation = {
    observed: "The rule was still running when it was stopped.",
    cause: "",
    line: 1,
    column: 1,
  };
  return { check: "hang", example, observation };
}
