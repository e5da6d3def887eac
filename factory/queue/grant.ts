import type { Assignment, ClaimMember } from "../../plans/assignment.ts";
import { canonicalBytes } from "../../plans/canonical-json.ts";
import { predecessorResult } from "./eligibility.ts";
import { claimId, commitId, dispatchId } from "./ids.ts";
import { queueLimits } from "./format.ts";
import type { OperationOf } from "./records.ts";
import { pickWinner, type Winner } from "./scheduler.ts";
import type { Dispatch, Work } from "./snapshot.ts";
import { copyOf, dispatchesIn, observationOf, poolOf, policyFor, workOf, type QueueState } from "./state.ts";

export interface GrantRequest {
  pool: string;
  maxClaims: number;
  maxDispatches: number;
}

export type StopReason =
  | "grants_paused"
  | "nothing_eligible"
  | "claim_budget_reached"
  | "dispatch_budget_blocked"
  | "native_capacity_blocked"
  | "assignment_bytes_blocked";

/** The commit that is being planned or replayed. */
interface GrantCommit {
  request_id: string;
  commit_id: string;
  at: number;
}

interface NextClaim extends Winner {
  operation: OperationOf<"Claim">;
  /** The dispatch, with the new Claim added. */
  dispatch: Dispatch;
}

export function memberOf(state: QueueState, member: Dispatch["members"][number]): ClaimMember {
  const work = workOf(state, member.work_id);
  const result_refs = work.depends_on.flatMap((edge) =>
    edge.kind === "work" ? (predecessorResult(state, work, edge.work_id) ?? []) : [],
  );
  return { ...member, work: work.payload, result_refs };
}

export function assignmentOf(state: QueueState, { members, launch, ...ids }: Dispatch): Assignment {
  const claims = members.map((member) => memberOf(state, member));
  return { version: 3, ...ids, policy_epoch: state.epoch, claims };
}

/** Claims Works in scheduler order. It stops at the first that does not fit, and never skips to a later one. */
export function planGrant(
  state: QueueState,
  { pool, maxClaims, maxDispatches }: GrantRequest,
  requestId: string,
  at: number,
): { operations: OperationOf<"Claim">[]; stopped: StopReason; blocked?: Work } {
  const planned = copyOf(state);
  const commit = { request_id: requestId, commit_id: commitId(state.head, requestId), at };
  const operations: OperationOf<"Claim">[] = [];
  while (operations.length < Math.min(maxClaims, queueLimits.operationsPerCommit)) {
    const next = nextClaim(planned, pool, commit, maxDispatches);
    if ("stopped" in next) return { operations, ...next };
    recordClaim(planned, next);
    operations.push(next.operation);
  }
  return { operations, stopped: "claim_budget_reached" };
}

/** The only Claim that may come next. Planning uses it to choose, and replay to check the choice. */
export function nextClaim(
  state: QueueState,
  pool: string,
  { at, ...ids }: GrantCommit,
  maxDispatches = Infinity,
): NextClaim | { stopped: StopReason; blocked?: Work } {
  if (state.paused.grants_paused !== undefined) return { stopped: "grants_paused" };
  const winner = pickWinner(state, pool, at);
  if (!winner) return { stopped: "nothing_eligible" };

  const { work } = winner;
  const { work_id, worker_profile } = work;
  const reserved = dispatchesIn(state, pool);
  const groups = reserved.filter((dispatch) => dispatch.commit_id === ids.commit_id);
  const claim_id = claimId(ids.request_id, groups.flatMap((group) => group.members).length + 1);
  const handleIn = (group: Dispatch): string => `h${group.members.length + 1}`;
  const joined = (group: Dispatch): Dispatch => ({
    ...group,
    members: [...group.members, { handle: handleIn(group), claim_id, work_id }],
  });
  const fits = (group: Dispatch): boolean =>
    canonicalBytes(assignmentOf(state, joined(group))) <= queueLimits.assignmentBytes;

  let group = groups.find((candidate) => isCompatible(state, candidate, work) && fits(candidate));
  if (!group) {
    const dispatch_id = dispatchId(ids.request_id, groups.length + 1);
    group = { dispatch_id, ...ids, pool, worker_profile, members: [], launch: { state: "reserved" } };
    const stop = (stopped: StopReason): { stopped: StopReason; blocked: Work } => ({
      stopped,
      blocked: work,
    });
    if (groups.length >= maxDispatches) return stop("dispatch_budget_blocked");
    if (reserved.length >= poolOf(state, pool).concurrency) return stop("native_capacity_blocked");
    if (!fits(group)) return stop("assignment_bytes_blocked");
  }

  const observations = work.depends_on.flatMap((edge) =>
    edge.kind === "work" ? [] : (observationOf(state, edge)?.observation_id ?? []),
  );
  const { dispatch_id } = group;
  return {
    ...winner,
    dispatch: joined(group),
    operation: { kind: "Claim", work_id, claim_id, dispatch_id, handle: handleIn(group), observations },
  };
}

export function recordClaim(state: QueueState, { work, strides, dispatch, operation }: NextClaim): void {
  const { claim_id, dispatch_id, handle } = operation;
  const claims = [...work.claims, { claim_id, dispatch_id, handle }];
  state.works.set(work.work_id, { ...work, claims, status: { state: "claimed" } });
  state.dispatches.set(dispatch_id, dispatch);
  for (const [name, stride] of strides) state.strides.set(name, stride);
}

/** A run serves one fairness key, so that one repository's token never sits beside another's code. */
function isCompatible(state: QueueState, group: Dispatch, work: Work): boolean {
  return (
    group.worker_profile === work.worker_profile &&
    group.members.length < policyFor(state, work).max_claims &&
    group.members.every((member) => workOf(state, member.work_id).fairness_key === work.fairness_key)
  );
}
