import type { Operation } from "./records.ts";
import type { Work } from "./snapshot.ts";
import { lastClaim, poolOf, type QueueState } from "./state.ts";

export interface Cancellation {
  reason: string;
  summary?: string;
  /** `at_once` is for an attempt that was interrupted: nothing failed, so waiting would cure nothing. */
  retry: "after_backoff" | "at_once" | "never";
}

/** Ends a claimed Work's attempt, and the Work too unless it may be tried again. */
export function cancelClaim(
  state: QueueState,
  work: Work,
  cancellation: Cancellation,
  at: number,
): Operation[] {
  const { reason, summary, retry } = cancellation;
  const { max_attempts, backoff_seconds } = poolOf(state, work.pool).retry;
  const { work_id } = work;
  const retry_not_before = retry === "at_once" ? at : at + backoff_seconds * 1000;
  const { claim_id } = lastClaim(work);
  const operations: Operation[] = [
    { kind: "ClaimCancellation", work_id, claim_id, reason, summary, retry_not_before },
  ];
  if (retry === "never" || work.claims.length >= max_attempts) {
    operations.push({ kind: "WorkCancellation", work_id, reason });
  }
  return operations;
}

/** Ends a Work that is available or claimed. After its Completion it is too late, and this gives nothing. */
export function cancelWork(state: QueueState, work: Work, reason: string, at: number): Operation[] {
  if (work.status.state === "claimed") return cancelClaim(state, work, { reason, retry: "never" }, at);
  return work.status.state === "available"
    ? [{ kind: "WorkCancellation", work_id: work.work_id, reason }]
    : [];
}
