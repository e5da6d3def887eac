import shipped from "../../aw.json" with { type: "json" };
import { canonical, digest } from "../../plans/canonical-json.ts";
import type { WorkQueueSettings } from "../../plans/settings/work-queue.ts";
import type { WorkerRoute } from "../hosts/runs.ts";
import type { Policy, Pool } from "./fields.ts";
import type { OperationOf } from "./records.ts";
import { own, type QueueState } from "./state.ts";

/** By worker profile. */
export type Routes = Record<string, WorkerRoute & { pool: string }>;

/** The Policy that a dispatcher proposes. It names only the pools that `routes` serve. */
export function resolvePolicy(settings: WorkQueueSettings, routes: Routes): Policy {
  const defaults = shipped.work_queue;
  const resolvePool = (name: string): Pool => {
    const overrides = own(settings.pools ?? {}, name) ?? {};
    const profiles = Object.entries(routes)
      .filter(([, route]) => route.pool === name)
      .map(([profile, { workflow, ref }]) => {
        const max_claims = own(settings.profiles ?? {}, profile)?.max_claims ?? 1;
        return [profile, { workflow, ref, max_claims }];
      });
    return {
      ...overrides,
      concurrency: overrides.concurrency ?? settings.concurrency ?? defaults.concurrency,
      retry: { ...defaults.retry, ...settings.retry, ...overrides.retry },
      profiles: Object.fromEntries(profiles),
    };
  };
  const pools = new Set(Object.values(routes).map((route) => route.pool));
  return {
    mode: settings.mode ?? "weighted-priority",
    class_weights: settings.class_weights ?? [8, 4, 2, 1, 1],
    accounting_weights: settings.accounting_weights ?? { "": 1 },
    pending_limit: settings.pending_limit ?? defaults.pending_limit,
    pools: Object.fromEntries([...pools].map((name) => [name, resolvePool(name)])),
  };
}

/** The operation that would install `wanted` and keep the other pools, unless it is installed already. */
export function policyChange(
  state: QueueState | undefined,
  wanted: Policy,
): OperationOf<"Policy"> | undefined {
  const policy = { ...wanted, pools: { ...state?.policy.pools, ...wanted.pools } };
  if (state && canonical(policy) === canonical(state.policy)) return undefined;
  return { kind: "Policy", epoch: `e_${digest([state?.head ?? null, policy]).slice(0, 16)}`, policy };
}
