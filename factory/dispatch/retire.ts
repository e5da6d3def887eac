import type { WorkNode } from "../../plans/assignment.ts";
import { dayNumber } from "../../plans/date.ts";
import { definitionOf } from "../queue/admission.ts";
import { cancelWork } from "../queue/cancellation.ts";
import type { WorkDefinition } from "../queue/fields.ts";
import { queueLimits } from "../queue/format.ts";
import { originalKey } from "../queue/ids.ts";
import type { Work } from "../queue/snapshot.ts";
import { unfinishedWorks, type QueueState } from "../queue/state.ts";
import { write, type QueueAccess } from "./session.ts";

/** A snake_case reason to cancel this Work, or undefined to let it be. */
export type Retirement = (work: Work, state: QueueState) => string | undefined;

/** Cancels every available or claimed Work that `reasonFor` names. Gives the state afterwards. */
export async function retire(
  access: QueueAccess,
  from: QueueState,
  reasonFor: Retirement,
): Promise<QueueState> {
  const toCancel = (state: QueueState): { work: Work; reason: string }[] =>
    unfinishedWorks(state).flatMap((work) => {
      const reason = work.status.state === "completed" ? undefined : reasonFor(work, state);
      return reason === undefined ? [] : { work, reason };
    });

  let state = from;
  while (toCancel(state).length > 0) {
    const after = await write(access, ["dispatcher", "retire", state.head], (latest, at) =>
      toCancel(latest)
        // A claimed Work takes two operations.
        .slice(0, queueLimits.operationsPerCommit / 2)
        .flatMap(({ work, reason }) => cancelWork(latest, work, reason, at)),
    );
    if (!after.state) break;
    state = after.state;
  }
  return state;
}

/** Work that can never run, because a predecessor ended without a Result. */
export const orphaned: Retirement = (work, state) => {
  const failed = work.depends_on.some((edge) => {
    const ending = edge.kind === "work" ? state.works.get(edge.work_id)?.status.state : undefined;
    return ending === "cancelled" || ending === "delivery_failed";
  });
  return failed ? "dependency_failed" : undefined;
};

/**
 * Waiting Work that `nodes` repeat for a later day. Every worker looks at today's code, so a backlog
 * would only repeat itself. Work up to `graceDays` older is left to run.
 */
export function supersededBy(nodes: readonly WorkNode[], graceDays: number): Retirement {
  const jobOf = ({ pool, worker_profile, fairness_key, node_key }: WorkDefinition): string =>
    JSON.stringify([pool, worker_profile, fairness_key, originalKey(node_key)]);
  const dayOf = ({ payload }: WorkDefinition): number => dayNumber(payload.factory_date ?? "");
  const today = new Map(nodes.map(definitionOf).map((node) => [jobOf(node), dayOf(node)]));
  return (work) => {
    const isStale =
      work.status.state === "available" && (today.get(jobOf(work)) ?? NaN) - dayOf(work) > graceDays;
    return isStale ? "superseded" : undefined;
  };
}
