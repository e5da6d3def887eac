import { checkNames, checks, type Check, type Kind } from "../checks.ts";
import type { Observation } from "../finding.ts";
import { oracles } from "../oracles/all.ts";
import type { Example } from "../reproducer.ts";
import type { SnippetLinter } from "../runner/snippet-linter.ts";
import { Trial } from "../runner/trial.ts";
import { STOPPED, unlessStuck } from "../runner/watchdog.ts";
import { hangOn } from "./candidates.ts";

export interface FaultCase {
  example: Example;
  control?: string;
  checks: readonly Check[];
}

export interface Reproduction {
  check: Check;
  observation: Observation;
}

export const checksOfKind = (kind: Kind): Check[] =>
  checkNames.filter((check) => checks[check].kind === kind);

/** Runs one case again. Undefined if the fault does not show. */
export function reproduce(
  linter: SnippetLinter,
  { example, control, checks }: FaultCase,
  limitMs: number,
): Reproduction | undefined {
  const proof = unlessStuck(limitMs, () => {
    const trial = new Trial(linter, example);
    const baseline = control === undefined ? undefined : trial.on(control);
    for (const check of checks) {
      const observation = check !== "hang" && oracles[check](trial, baseline);
      if (observation) return { check, observation };
    }
    return undefined;
  });
  if (proof !== STOPPED) return proof;
  return checks.includes("hang") ? hangOn(example) : undefined;
}
