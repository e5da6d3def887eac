import { obstaclesIn, type Obstacle } from "./eligibility.ts";
import { shortId } from "./ids.ts";
import type { Dispatch, Work } from "./snapshot.ts";
import { dispatchesIn, lastClaim, observationOf, poolOf, workOf, type QueueState } from "./state.ts";

export interface Explanation {
  /** A stable snake_case name. */
  code: string;
  why: string;
  /** What would unblock it. Absent once it is finished. */
  unblock?: string;
}

const NEXT_RUN = "the dispatcher's next run (`eslint-factory run`, or `launch` on GitHub)";
const cancelCommand = (work: Work): string => `\`eslint-factory queue cancel ${shortId(work.work_id)}\``;

/** Where a Work stands, why it is not running, and what would unblock it. */
export function explainWork(state: QueueState, work: Work, at: number): Explanation {
  const { status } = work;
  switch (status.state) {
    case "available":
      return explainWaiting(state, work, at);
    case "claimed":
      return explainLaunch(state.dispatches.get(lastClaim(work).dispatch_id), work);
    case "completed":
      return {
        code: "delivery_pending",
        why: `Its outputs are not verified yet. Run ${status.deliverer.run_id} holds their delivery.`,
        unblock: `If that run has ended, ${NEXT_RUN} delivers what is missing.`,
      };
    case "verified":
      return { code: "verified", why: "Its outputs were delivered and read back." };
    case "cancelled":
      return { code: "cancelled", why: `It was cancelled: ${status.reason}.` };
    case "delivery_failed":
      return {
        code: "delivery_failed",
        why: `Its delivery could not be verified (written: ${status.disposition}). ${status.detail}`,
      };
  }
}

function explainWaiting(state: QueueState, work: Work, at: number): Explanation {
  if (state.paused.grants_paused !== undefined) {
    return {
      code: "grants_paused",
      why: `The queue is paused: ${state.paused.grants_paused}.`,
      unblock: "Run `eslint-factory queue resume`.",
    };
  }
  const obstacle = obstaclesIn(state, work.pool, at)(work);
  if (obstacle) return explainObstacle(state, work, obstacle);

  const { concurrency } = poolOf(state, work.pool);
  if (dispatchesIn(state, work.pool).length >= concurrency) {
    return {
      code: "native_capacity_blocked",
      why: `Every run that pool "${work.pool}" allows at once (${concurrency}) is reserved.`,
      unblock: `Once one has ended, ${NEXT_RUN} releases it.`,
    };
  }
  return {
    code: "eligible",
    why: "It is ready, and waits for its fair turn.",
    unblock: `Wait for ${NEXT_RUN}.`,
  };
}

function explainObstacle(state: QueueState, work: Work, obstacle: Obstacle): Explanation {
  switch (obstacle.kind) {
    case "backoff":
      return {
        code: "backoff",
        why: `Attempt ${work.claims.length} of ${poolOf(state, work.pool).retry.max_attempts} ended with ${lastClaim(work).cancelled}.`,
        unblock: `After ${new Date(obstacle.until).toISOString()}, ${NEXT_RUN} tries again.`,
      };
    case "predecessor": {
      const { work_id, status } = workOf(state, obstacle.work_id);
      return {
        code: "dependency_waiting",
        why: `It needs the verified Result of Work ${shortId(work_id)}, which is ${status.state}.`,
        unblock: `See \`eslint-factory queue explain ${shortId(work_id)}\`. If that ends without a Result, this is cancelled.`,
      };
    }
    case "observation": {
      const { kind, number, condition } = obstacle.edge;
      const seen = observationOf(state, obstacle.edge)?.state ?? "none yet";
      return {
        code: "observation_needed",
        why: `It needs a fresh look that shows ${kind.replace("_", " ")} ${number} ${condition} (last look: ${seen}).`,
        unblock: `Once that is so, ${NEXT_RUN} starts it. To give up, run ${cancelCommand(work)}.`,
      };
    }
    case "account_limit":
      return {
        code: "account_limit",
        why: `Key "${work.fairness_key}" has as many open Claims as its pool allows (${obstacle.limit}).`,
        unblock: `Once one has finished, ${NEXT_RUN} can start it.`,
      };
  }
}

function explainLaunch(dispatch: Dispatch | undefined, work: Work): Explanation {
  const launch = dispatch?.launch ?? { state: "reserved" };
  if (launch.state === "reserved") {
    return {
      code: "launch_reserved",
      why: "It is claimed, and not yet launched.",
      unblock: `Wait for ${NEXT_RUN}.`,
    };
  }
  if (launch.state === "bound") {
    return {
      code: "running",
      why: `Run ${launch.run.run_id} has it.`,
      unblock: `If that run has ended, ${NEXT_RUN} settles it. To stop it, run ${cancelCommand(work)}.`,
    };
  }
  return {
    code: `launch_${launch.state}`,
    why: `Run ${launch.sender.run_id} sent its launch, and no worker run is verified yet. ${launch.evidence ?? ""}`.trim(),
    unblock: `Time alone never frees it: ${NEXT_RUN} looks for the run again. To free it now, run ${cancelCommand(work)}.`,
  };
}
