import type { Payload, WorkNode } from "./assignment.ts";
import { contractOf } from "./contract.ts";
import { checkDate } from "./date.ts";
import type { WorkerDeclaration } from "./declaration.ts";
import type { Envelope } from "./envelope.ts";
import type { Mode, RepositoryIdentity } from "./repository.ts";

export function cohortId(date: string): string {
  return `eslint-factory-cohort:${date}`;
}

export function fleetGraphId(date: string): string {
  return `eslint-factory-fleet:${date}`;
}

/** One independent root per worker. It holds nothing that moves within a day, so admitting it twice is harmless. */
export function buildDailyPlan(
  date: string,
  repository: RepositoryIdentity,
  workers: readonly (WorkerDeclaration & { mode?: Mode })[],
): readonly WorkNode[] {
  checkDate(date);
  return deepFreeze(
    workers.map((worker) =>
      rootNode(date, repository, worker, worker.mode === "live" ? { factory_mode: "live" } : {}),
    ),
  );
}

/** One worker's task on one target. Each target has its own accounting key, so none can crowd out the rest. */
export function buildFleetNode(
  date: string,
  target: RepositoryIdentity,
  worker: WorkerDeclaration,
  control: Envelope,
): WorkNode {
  return deepFreeze({
    ...rootNode(checkDate(date), target, worker, { control }),
    graph_id: fleetGraphId(date),
    node_key: `${target.repository_id}:${worker.profile}`,
    fairness_key: target.repository,
  });
}

function rootNode(
  date: string,
  repository: RepositoryIdentity,
  worker: WorkerDeclaration,
  routing: Payload,
): WorkNode {
  return {
    graph_id: cohortId(date),
    node_key: worker.profile,
    worker_profile: worker.profile,
    pool: worker.pool,
    priority: 3,
    fairness_key: "",
    depends_on: [],
    payload: {
      plan: worker.plan ?? `Carry out the instructions of ${worker.profile}.`,
      factory_date: date,
      factory_profile: worker.profile,
      resource_scope: { version: 1, resources: [{ ...repository }] },
      effect_contract: contractOf(worker),
      ...routing,
    },
  };
}

function deepFreeze<Value>(value: Value): Value {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}
