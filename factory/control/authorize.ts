import { settingsPath } from "../../checkout/settings.ts";
import type { Payload } from "../../plans/assignment.ts";
import type { Refusal } from "../../plans/briefing.ts";
import { sameName } from "../../plans/repository.ts";
import type { Declarations } from "../delivery/host-writer.ts";
import type { Fleet, Route } from "../hosts/fleet.ts";
import type { Host } from "../hosts/host.ts";
import { controlPolicy, PACKAGE, type ControlPolicy } from "./policy.ts";
import { isRefusal, policyRefusal, routeOf } from "./route.ts";

/** What the dispatcher and delivery need to decide whether and where a Work may write. */
export interface Control {
  host: Host;
  fleet: Fleet;
  declarationOf: Declarations;
}

export async function currentPolicy({ host, fleet }: Control): Promise<ControlPolicy> {
  return controlPolicy(await fleet.settingsOf(host.repository), fleet.defaultOwners);
}

export async function workflowRefusal(fleet: Fleet, profile: string): Promise<Refusal | undefined> {
  const problem = await fleet.workflowProblem(profile);
  return problem && { reason: `worker_${problem}`, summary: `The workflow ${profile} is ${problem}.` };
}

/** May this Work run, and deliver, right now? The worker asks, and delivery asks again. A failed read throws. */
export async function authorize(
  control: Control,
  profile: string,
  payload: Payload,
): Promise<Route | Refusal> {
  const { host, fleet } = control;
  const policy = await currentPolicy(control);
  const route = routeOf(host, policy, payload);
  if (isRefusal(route)) return route;

  const refusal = policyRefusal(policy, profile, route) ?? (await workflowRefusal(fleet, profile));
  if (refusal) return refusal;
  const problem = await fleet.routeProblem(route);
  if (problem) return { reason: "unsafe_route", summary: problem };
  return (route.mode === "live" && (await authorityRefusal(control, route))) || route;
}

/** The factory may write to its own repository, unless that repository names another as its authority. */
async function authorityRefusal(
  { host, fleet }: Control,
  { target, envelope }: Route,
): Promise<Refusal | undefined> {
  const central = host.repository.repository;
  const named = (await fleet.settingsOf(target))["target-authority"]?.packages[PACKAGE]?.authority;
  if (named ? sameName(named, central) : !envelope) return undefined;
  return {
    reason: "no_target_authority",
    summary: `${target.repository} has not allowed live runs from ${central}. In its ${settingsPath}, set "target-authority.packages.${PACKAGE}.authority" to "${central}".`,
  };
}
