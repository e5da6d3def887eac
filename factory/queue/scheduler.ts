import { compareUtf8 } from "../../plans/canonical-json.ts";
import { obstaclesIn } from "./eligibility.ts";
import type { StrideState, Work } from "./snapshot.ts";
import { must, own, type QueueState } from "./state.ts";

export interface Winner {
  work: Work;
  /** The scheduler's state after this Work is charged. It takes effect only when the Claim is recorded. */
  strides: [name: string, stride: StrideState][];
}

/** The fair next Work of a pool: a priority, then a fairness key, then the earliest in the ledger. */
export function pickWinner(state: QueueState, pool: string, at: number): Winner | undefined {
  const { mode, class_weights, accounting_weights } = state.policy;
  const heads = eligibleHeads(state, pool, at);
  if (heads.size === 0) return undefined;

  const classStride = `classes ${pool}`;
  const priorities = [...heads.keys()].sort();
  const byClass = pickByStride(
    state.strides.get(classStride),
    mode === "strict-priority" ? priorities.slice(0, 1) : priorities,
    Object.fromEntries(class_weights.map((weight, index) => [index + 1, weight])),
  );

  const keyStride = `keys ${byClass.winner} ${pool}`;
  const candidates = heads.get(byClass.winner) ?? new Map<string, Work>();
  const byKey = pickByStride(state.strides.get(keyStride), [...candidates.keys()], accounting_weights);
  const work = candidates.get(byKey.winner);
  must(work, "the scheduler chose a key with no Work");
  return {
    work,
    strides: [
      [classStride, byClass.stride],
      [keyStride, byKey.stride],
    ],
  };
}

/** The earliest eligible Work, by priority and then by fairness key. */
function eligibleHeads(state: QueueState, pool: string, at: number): Map<string, Map<string, Work>> {
  const obstacleOf = obstaclesIn(state, pool, at);
  const heads = new Map<string, Map<string, Work>>();
  for (const work of state.works.values()) {
    if (work.status.state !== "available" || work.pool !== pool) continue;
    const priority = String(work.priority);
    const byKey = heads.get(priority) ?? new Map<string, Work>();
    if (byKey.has(work.fairness_key) || obstacleOf(work)) continue;
    heads.set(priority, byKey.set(work.fairness_key, work));
  }
  return heads;
}

/**
 * One pick of stride scheduling. A name that sat out the last pick restarts at clock + stride. No pass is
 * ever above that, so the state need not remember idle names.
 */
function pickByStride(
  previous: StrideState | undefined,
  active: readonly string[],
  weights: Record<string, number>,
): { winner: string; stride: StrideState } {
  const cycle = [...new Set(Object.values(weights))].map(BigInt).reduce(leastCommonMultiple, 1n);
  const step = (name: string): bigint => cycle / BigInt(own(weights, name) ?? 1);
  const clock = BigInt(previous?.clock ?? 0);
  const known = new Map(previous?.passes);

  const entries = active.map((name) => ({ name, pass: BigInt(known.get(name) ?? clock + step(name)) }));
  const lowest = entries.reduce((best, entry) =>
    entry.pass < best.pass || (entry.pass === best.pass && compareUtf8(entry.name, best.name) < 0)
      ? entry
      : best,
  );
  const passes = entries.map(({ name, pass }): [string, string] => [
    name,
    String(name === lowest.name ? pass + step(name) : pass),
  ]);
  return { winner: lowest.name, stride: { clock: String(lowest.pass), passes } };
}

function leastCommonMultiple(a: bigint, b: bigint): bigint {
  let [divisor, rest] = [a, b];
  while (rest > 0n) [divisor, rest] = [rest, divisor % rest];
  return (a / divisor) * b;
}
