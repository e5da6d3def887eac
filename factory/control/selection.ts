import type { Candidate } from "../hosts/fleet.ts";
import { inScope, type ControlPolicy } from "./policy.ts";

/** The date on which each repository, by id, was last selected. */
export type Served = Record<string, string>;

export interface Cap {
  count: number;
  /** The setting that this limit comes from, as the user would write it. */
  source: string;
}

export interface Verdict {
  candidate: Candidate;
  selected: boolean;
  reason: string;
}

export interface Selection {
  /** The selected come first, in rank order. */
  verdicts: Verdict[];
  eligible: number;
  cap: Cap;
}

/**
 * Whoever has waited longest goes first, so with N candidates and a cap of C each is served every N/C runs,
 * however many days are missed. Those already chosen for the date stay chosen, so a rerun adds nothing.
 */
export function selectTargets(
  candidates: readonly Candidate[],
  policy: ControlPolicy,
  served: Served,
  date: string,
  moreCaps: readonly Cap[],
): Selection {
  const unfit: Verdict[] = [];
  const fit: Candidate[] = [];
  for (const candidate of candidates) {
    const reason = inScope(policy.scope, candidate.identity.repository)
      ? candidate.unfit
      : "it is outside control-plane.scope";
    if (reason) unfit.push({ candidate, selected: false, reason });
    else fit.push(candidate);
  }

  const caps: Cap[] = [
    { count: policy.maxRepositories, source: "max-repositories" },
    { count: Math.ceil((fit.length * policy.rolloutPercent) / 100), source: "rollout-percent" },
    ...moreCaps,
  ];
  const cap = caps.reduce((least, other) => (other.count < least.count ? other : least));

  const lastServed = ({ identity }: Candidate): string | undefined => served[identity.repository_id];
  const turn = (candidate: Candidate): number =>
    lastServed(candidate) === date ? -2 : Date.parse(lastServed(candidate) ?? "") || -1;
  const ranked = fit.toSorted(
    (a, b) =>
      turn(a) - turn(b) ||
      b.activeAt - a.activeAt ||
      (a.identity.repository < b.identity.repository ? -1 : 1),
  );
  const verdicts = ranked.map((candidate, rank): Verdict => {
    const last = lastServed(candidate);
    const standing =
      last === date ? "already selected for this date" : last ? `last served on ${last}` : "never served";
    const selected = rank < cap.count;
    return {
      candidate,
      selected,
      reason: selected
        ? standing
        : `${standing}; it ranks ${rank + 1}, and ${cap.source} allows ${cap.count}`,
    };
  });
  return { verdicts: [...verdicts, ...unfit], eligible: fit.length, cap };
}
