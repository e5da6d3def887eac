import {
  runDispatcher,
  type DispatcherOptions,
  type DispatcherReport,
} from "../../factory/dispatch/dispatcher.ts";
import type { Session } from "../../factory/dispatch/session.ts";
import type { Policy } from "../../factory/queue/fields.ts";
import { resolvePolicy } from "../../factory/queue/policy.ts";
import type { Assignment, WorkNode } from "../../plans/assignment.ts";
import type { WorkQueueSettings } from "../../plans/settings/work-queue.ts";
import type { StagedRun } from "../../plans/staged.ts";

/** With the workers x, y and z. */
export function policyOf(settings: WorkQueueSettings = {}, pool = "default"): Policy {
  const routes = ["x", "y", "z"].map((profile) => [profile, { workflow: profile, ref: "r1", pool }]);
  return resolvePolicy(settings, Object.fromEntries(routes));
}

export function node(node_key: string, fields: Partial<WorkNode> = {}): WorkNode {
  return { graph_id: "graph", node_key, worker_profile: "x", payload: { plan: node_key }, ...fields };
}

/** One node per worker, on the given day after 2027-01-01. */
export function cohort(day: number, profiles = ["x", "y", "z"]): WorkNode[] {
  const factory_date = new Date(Date.UTC(2027, 0, 1 + day)).toISOString().slice(0, 10);
  return profiles.map((profile) =>
    node(profile, { graph_id: factory_date, worker_profile: profile, payload: { factory_date } }),
  );
}

export const defaultRequest = { pool: "default", maxClaims: 3, maxDispatches: 3 };

export function dispatch(
  session: Session,
  nodes: readonly WorkNode[] = [],
  options: Partial<DispatcherOptions> = {},
): Promise<DispatcherReport> {
  return runDispatcher({ ...session, ...defaultRequest, policy: policyOf(), nodes, ...options });
}

/** Every member completed, with one intent of its own and any that are `shared`. */
export function completed({ dispatch_id, claims }: Assignment, shared: string[] = []): StagedRun {
  return {
    dispatch_id,
    intents: claims.flatMap(({ handle, work_id }) =>
      [work_id, ...shared].map((key) => ({ type: "create_issue", key, claim_handle: handle })),
    ),
    finishes: claims.map(({ handle }) => ({ claim_handle: handle, outcome: "completed" })),
  };
}
