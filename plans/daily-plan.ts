import type { WorkNode } from "./assignment.ts";
import { contractOf } from "./contract.ts";
import { checkDate } from "./date.ts";
import type { WorkerDeclaration } from "./declaration.ts";
import type { RepositoryIdentity } from "./repository.ts";

const missions: Record<string, string> = {
  "eslint-miner": "Write an ESLint rule for one convention that this team enforces by hand.",
  "eslint-refiner": "Find bugs in this repository's ESLint rules and prove each with a reproducer.",
  "eslint-monster": "Turn this repository's lint debt into a few issues and one verified fix.",
};

export function cohortId(date: string): string {
  return `eslint-factory-cohort:${date}`;
}

/** One independent root per worker. It holds nothing that moves within a day, so admitting it twice is harmless. */
export function buildDailyPlan(
  date: string,
  repository: RepositoryIdentity,
  workers: readonly WorkerDeclaration[],
): readonly WorkNode[] {
  checkDate(date);
  return deepFreeze(
    workers.map((worker) => ({
      graph_id: cohortId(date),
      node_key: worker.profile,
      worker_profile: worker.profile,
      pool: worker.pool,
      priority: 3,
      fairness_key: "",
      depends_on: [],
      payload: {
        plan: missions[worker.profile] ?? `Carry out the instructions of ${worker.profile}.`,
        factory_date: date,
        factory_profile: worker.profile,
        resource_scope: { version: 1, resources: [{ ...repository }] },
        effect_contract: contractOf(worker),
      },
    })),
  );
}

function deepFreeze<Value>(value: Value): Value {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}
