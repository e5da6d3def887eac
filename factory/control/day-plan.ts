import { settingsPath } from "../../checkout/settings.ts";
import type { WorkNode } from "../../plans/assignment.ts";
import type { Refusal } from "../../plans/briefing.ts";
import { buildDailyPlan } from "../../plans/daily-plan.ts";
import { workersOn, type DispatcherDeclaration, type WorkerDeclaration } from "../../plans/declaration.ts";
import { FactoryError } from "../../plans/errors.ts";
import { sameName, type Mode } from "../../plans/repository.ts";
import type { Retirement } from "../dispatch/retire.ts";
import { currentPolicy, workflowRefusal, type Control } from "./authorize.ts";
import { allowedMode, exceeds, workerRefusal, type ControlPolicy } from "./policy.ts";
import { isRefusal, policyRefusal, routeOf } from "./route.ts";

export interface DayRequest {
  date: string;
  /** The mode that a person asked for. It can be stricter than the policy, never looser. */
  mode?: Mode;
  /** Only this repository. */
  target?: string;
  /** Where a fleet's review outputs go this time. */
  reviewRepository?: string;
}

export interface DayWorkers {
  policy: ControlPolicy;
  workers: WorkerDeclaration[];
  skippedWorkers: (Refusal & { profile: string })[];
  /** Stops Work that was queued under a policy that allowed more. */
  withdraw: Retirement;
}

export interface DayPlan extends DayWorkers {
  nodes: readonly WorkNode[];
}

/** Which of a dispatcher's workers may run on the date, and why the others may not. */
export async function dayWorkers(
  control: Control,
  dispatcher: DispatcherDeclaration,
  request: DayRequest,
): Promise<DayWorkers> {
  const policy = await currentPolicy(control);
  const stopped = new Map<string, Refusal>();
  for (const { profile } of dispatcher.workers) {
    const refusal = workerRefusal(policy, profile) ?? (await workflowRefusal(control.fleet, profile));
    if (refusal) stopped.set(profile, refusal);
  }
  for (const { workflow: profile } of dispatcher.pool === "default" ? (policy.workers ?? []) : []) {
    const isWritten = await control.declarationOf(profile).then(Boolean, () => false);
    if (!isWritten)
      stopped.set(profile, { reason: "worker_missing", summary: `The workflow ${profile} is missing.` });
  }

  return {
    policy,
    workers: workersOn(dispatcher, request.date).filter(({ profile }) => !stopped.has(profile)),
    skippedWorkers: [...stopped].map(([profile, refusal]) => ({ profile, ...refusal })),
    withdraw({ worker_profile, payload }) {
      const route = routeOf(control.host, policy, payload);
      if (isRefusal(route)) return route.reason;
      const refusal = stopped.get(worker_profile) ?? policyRefusal(policy, worker_profile, route);
      return (
        refusal?.reason ??
        (request.mode && exceeds(route.mode, request.mode) ? "mode_above_request" : undefined)
      );
    },
  };
}

/** A request for more than the policy allows is refused, never quietly reduced. */
export function effectiveMode(
  policy: ControlPolicy,
  target: string,
  profile: string,
  requested: Mode | undefined,
): Mode {
  const allowed = allowedMode(policy, target, profile);
  if (!requested || !exceeds(requested, allowed)) return requested ?? allowed;
  throw new FactoryError(
    "mode_above_ceiling",
    `${profile} may only run in review on ${target}, and --mode can only narrow that.`,
    `Leave --mode out, or allow live under "control-plane" in ${settingsPath}.`,
  );
}

/** The day of a factory that works on its own repository. */
export async function planOwnDay(
  control: Control,
  dispatcher: DispatcherDeclaration,
  request: DayRequest,
): Promise<DayPlan> {
  const { repository } = control.host;
  refuseFleetRequest(repository.repository, request);
  const allowed = await dayWorkers(control, dispatcher, request);
  const workers = allowed.workers.map((worker) => ({
    ...worker,
    mode: effectiveMode(allowed.policy, repository.repository, worker.profile, request.mode),
  }));
  return { ...allowed, nodes: buildDailyPlan(request.date, repository, workers) };
}

/** Ignoring a target or review repository would write where the person did not want it, so refuse. */
function refuseFleetRequest(own: string, { target, reviewRepository }: DayRequest): void {
  const other = [target, reviewRepository].find((name) => name && !sameName(name, own));
  if (!other) return;
  throw new FactoryError(
    "no_fleet",
    `The request names ${other}, but with no fleet the factory serves only ${own}.`,
    `Leave it out, or set up a fleet under "control-plane" in ${settingsPath}.`,
  );
}
