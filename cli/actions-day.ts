import { planOwnDay, type DayPlan } from "../factory/control/day-plan.ts";
import { planFleetDay, type FleetPlan, type FleetRequest } from "../factory/control/orchestrator.ts";
import type { Cap } from "../factory/control/selection.ts";
import { resolvePolicy } from "../factory/queue/policy.ts";
import { queueSettingsPath, readWorkQueueSettings } from "../factory/queue/settings.ts";
import type { DispatcherDeclaration } from "../plans/declaration.ts";
import type { GitHubFactory } from "./open-github-factory.ts";

/** A scheduled dispatcher reaches past its own repository only when `control-plane.scope` says so. */
export async function planActionsDay(
  factory: GitHubFactory,
  dispatcher: DispatcherDeclaration,
  request: FleetRequest,
): Promise<DayPlan | FleetPlan> {
  const settings = await factory.fleet.settingsOf(factory.host.repository);
  if (!settings["control-plane"]?.scope) return planOwnDay(factory, dispatcher, request);
  return planFleetDay(factory, dispatcher, {
    ...request,
    dispatchLimit: await dispatchLimit(factory, dispatcher),
  });
}

/** The dispatcher launches once and exits, so a target admitted beyond this would lose its turn unserved. */
async function dispatchLimit(
  { repository }: GitHubFactory,
  { name, pool, maxDispatches }: DispatcherDeclaration,
): Promise<Cap> {
  const policy = resolvePolicy(await readWorkQueueSettings(repository.root), {
    any: { workflow: "", ref: "", pool },
  });
  const limits: Cap[] = [
    { count: maxDispatches, source: `dispatch-workflow.max in ${name}.md` },
    { count: policy.pools[pool]?.concurrency ?? 0, source: `concurrency in ${queueSettingsPath}` },
    { count: policy.pending_limit, source: `pending_limit in ${queueSettingsPath}` },
  ];
  return limits.reduce((least, other) => (other.count < least.count ? other : least));
}
