import type { Work } from "./snapshot.ts";
import { dispatchesIn, unfinishedWorks, type QueueState } from "./state.ts";

export interface QueueStatistics {
  /** The number of Works in each state, archived ones included. */
  counts: Record<Work["status"]["state"], number>;
  pools: { pool: string; pending: number; pending_limit: number; reserved: number; concurrency: number }[];
}

export function queueStatistics(state: QueueState | undefined): QueueStatistics {
  const none = { available: 0, claimed: 0, completed: 0, verified: 0, cancelled: 0, delivery_failed: 0 };
  if (!state) return { counts: none, pools: [] };

  const counts = { ...none, ...state.archived };
  for (const work of state.works.values()) counts[work.status.state]++;
  const pools = Object.entries(state.policy.pools).map(([pool, { concurrency }]) => ({
    pool,
    pending: unfinishedWorks(state).filter((work) => work.pool === pool).length,
    pending_limit: state.policy.pending_limit,
    reserved: dispatchesIn(state, pool).length,
    concurrency,
  }));
  return { counts, pools };
}
