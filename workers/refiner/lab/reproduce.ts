import { checkNames, checks, type Check, type Kind } from "../checks.ts";
import type { Observation } from "../finding.ts";
import { oracles } from "../oracles/all.ts";
import type { Example } from "../reproducer.ts";
import type { Rig } from "./rig.ts";
import { hangOn } from "./suspects.ts";
import { Trial } from "./trial.ts";
import { STOPPED, unlessStuck } from "./watchdog.ts";

export interface Claim {
  example: Example;
  control?: string;
  checks: readonly Check[];
}

export interface Proof {
  check: Check;
  observation: Observation;
}

export const checksOfKind = (kind: Kind): Check[] =>
  checkNames.filter((check) => checks[check].kind === kind);

/** Runs a claim on its own. Undefined if the fault does not show. */
export function reproduce(rig: Rig, { example, control, checks }: Claim, limitMs: number): Proof | undefined {
  const proof = unlessStuck(limitMs, () => {
    const trial = new Trial(rig, example);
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
