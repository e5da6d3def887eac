import type { Observation, ResourceEdge, ResultRef } from "./fields.ts";
import { queueLimits } from "./format.ts";
import type { Work } from "./snapshot.ts";
import { observationOf, poolOf, type QueueState } from "./state.ts";

export type Obstacle =
  | { kind: "backoff"; until: number }
  | { kind: "predecessor"; work_id: string }
  | { kind: "observation"; edge: ResourceEdge }
  | { kind: "account_limit"; limit: number };

export function resultRefOf({ work_id, status }: Work): ResultRef | undefined {
  if (status.state !== "verified") return undefined;
  return { work_id, completion_id: status.completion_id, descriptor: status.descriptor };
}

/** The verified Result of one of a Work's predecessors, if it has one yet. */
export function predecessorResult(state: QueueState, work: Work, workId: string): ResultRef | undefined {
  const predecessor = state.works.get(workId);
  return predecessor
    ? resultRefOf(predecessor)
    : work.archived_results?.find((ref) => ref.work_id === workId);
}

export function isFresh(observation: Observation, at: number): boolean {
  return Math.abs(at - observation.observed_at) <= queueLimits.observationAgeMs;
}

/** Returns a function that says why an available Work of this pool cannot be scheduled yet. */
export function obstaclesIn(
  state: QueueState,
  pool: string,
  at: number,
): (work: Work) => Obstacle | undefined {
  const limit = poolOf(state, pool).per_account_limit;
  const openClaims = new Map<string, number>();
  for (const work of limit === undefined ? [] : state.works.values()) {
    if (work.pool === pool && work.status.state === "claimed") {
      openClaims.set(work.fairness_key, (openClaims.get(work.fairness_key) ?? 0) + 1);
    }
  }

  return (work) => {
    const until = work.status.state === "available" ? work.status.not_before : 0;
    // A wait far longer than any Policy allows was written by a wrong clock, and must not strand the Work.
    if (at < until && until - at <= 2 * queueLimits.longestBackoffMs) return { kind: "backoff", until };
    for (const edge of work.depends_on) {
      if (edge.kind === "work") {
        if (!predecessorResult(state, work, edge.work_id))
          return { kind: "predecessor", work_id: edge.work_id };
      } else {
        const seen = observationOf(state, edge);
        if (seen?.state !== "ready" || !isFresh(seen, at)) return { kind: "observation", edge };
      }
    }
    if (limit !== undefined && (openClaims.get(work.fairness_key) ?? 0) >= limit) {
      return { kind: "account_limit", limit };
    }
    return undefined;
  };
}
