import type { Observation, Pool, ProfilePolicy, ResourceEdge, RunRef } from "./fields.ts";
import type { AcceptedRequest, Claim, Dispatch, Snapshot, StrideState, Work } from "./snapshot.ts";

/** What replay derives. Its records are replaced, never changed, so a shallow copy is independent. */
export interface QueueState extends Pick<Snapshot, "head" | "epoch" | "policy" | "paused" | "archived"> {
  /** In ledger order, which is the scheduler's last tie-break. */
  works: Map<string, Work>;
  dispatches: Map<string, Dispatch>;
  observations: Map<string, Observation>;
  strides: Map<string, StrideState>;
  requests: Map<string, AcceptedRequest>;
}

export function toSnapshot({ strides, ...state }: QueueState): Snapshot {
  return {
    ...state,
    works: [...state.works.values()],
    dispatches: [...state.dispatches.values()],
    observations: [...state.observations.values()],
    wheels: [...strides],
    requests: [...state.requests],
  };
}

export function fromSnapshot({ wheels, ...snapshot }: Snapshot): QueueState {
  return {
    ...snapshot,
    works: new Map(snapshot.works.map((work) => [work.work_id, work])),
    dispatches: new Map(snapshot.dispatches.map((dispatch) => [dispatch.dispatch_id, dispatch])),
    observations: new Map(snapshot.observations.map((seen) => [observationKey(seen), seen])),
    strides: new Map(wheels),
    requests: new Map(snapshot.requests),
  };
}

export function copyOf(state: QueueState): QueueState {
  return fromSnapshot(toSnapshot(state));
}

/** A rule of the ledger was broken. Replay adds the line. */
export class IllegalHistory extends Error {}

export function must(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw new IllegalHistory(otherwise);
}

/** Names come from users, so `constructor` must not be found on the prototype. */
export function own<Value>(table: Record<string, Value>, name: string): Value | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

export function poolOf(state: QueueState, name: string): Pool {
  const pool = own(state.policy.pools, name);
  must(pool, `the Policy has no pool "${name}"`);
  return pool;
}

export function policyFor(state: QueueState, of: { pool: string; worker_profile: string }): ProfilePolicy {
  const policy = own(poolOf(state, of.pool).profiles, of.worker_profile);
  must(policy, `pool "${of.pool}" has no worker "${of.worker_profile}"`);
  return policy;
}

export function workOf(state: QueueState, workId: string): Work {
  const work = state.works.get(workId);
  must(work, `there is no Work ${workId}`);
  return work;
}

export function lastClaim(work: Work): Claim {
  const claim = work.claims.at(-1);
  must(claim, `Work ${work.work_id} has no Claim`);
  return claim;
}

export function isFinished({ status }: Pick<Work, "status">): boolean {
  return status.state === "verified" || status.state === "cancelled" || status.state === "delivery_failed";
}

export function unfinishedWorks(state: QueueState): Work[] {
  return [...state.works.values()].filter((work) => !isFinished(work));
}

export function isDrained(state: QueueState): boolean {
  return state.dispatches.size === 0 && unfinishedWorks(state).length === 0;
}

/** The Work, if this Claim still owns it and has not finished. */
export function ownedBy(state: QueueState, claim: { work_id: string; claim_id: string }): Work | undefined {
  const work = state.works.get(claim.work_id);
  return work?.status.state === "claimed" && lastClaim(work).claim_id === claim.claim_id ? work : undefined;
}

export function openWorks(state: QueueState, dispatch: Dispatch): Work[] {
  return dispatch.members.flatMap((member) => ownedBy(state, member) ?? []);
}

export function dispatchesIn(state: QueueState, pool: string): Dispatch[] {
  return [...state.dispatches.values()].filter((dispatch) => dispatch.pool === pool);
}

export function sameRun(a: RunRef, b: RunRef): boolean {
  return a.run_id === b.run_id && a.run_attempt === b.run_attempt;
}

export function subjectOf(edge: ResourceEdge): Pick<Observation, "resource" | "condition"> {
  return { resource: `${edge.kind}:${edge.number}`, condition: edge.condition };
}

export function observationKey({ resource, condition }: Pick<Observation, "resource" | "condition">): string {
  return `${resource} ${condition}`;
}

export function observationOf(state: QueueState, edge: ResourceEdge): Observation | undefined {
  return state.observations.get(observationKey(subjectOf(edge)));
}
