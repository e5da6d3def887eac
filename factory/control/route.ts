import type { Payload } from "../../plans/assignment.ts";
import type { Refusal } from "../../plans/briefing.ts";
import { Envelope, modeOf } from "../../plans/envelope.ts";
import { sameName, sameRepository } from "../../plans/repository.ts";
import { matches, schemaProblems } from "../../plans/schema.ts";
import type { Route } from "../hosts/fleet.ts";
import type { Host } from "../hosts/host.ts";
import { allowedMode, exceeds, inScope, workerRefusal, type ControlPolicy } from "./policy.ts";

type Central = Pick<Host, "repository" | "webUrl">;

export const isRefusal = (answer: object): answer is Refusal => "reason" in answer;

export function runUrl({ webUrl }: Central, runId: string): string {
  return webUrl ? `${webUrl}/actions/runs/${runId}` : `local:runs/${runId}`;
}

export function targetOf({ resource_scope }: Payload): string {
  return resource_scope?.resources[0]?.repository ?? "";
}

/** Where a payload says that its outputs go, if it is well formed and was meant for this control repository. */
export function routeOf(central: Central, policy: ControlPolicy, payload: Payload): Route | Refusal {
  const { control, resource_scope } = payload;
  const mode = modeOf(payload);
  const own = central.repository;
  if (control === undefined) {
    if (resource_scope && !resource_scope.resources.some((resource) => sameRepository(resource, own))) {
      return { reason: "wrong_target", summary: `This Work was not admitted for ${own.repository}.` };
    }
    return {
      target: own,
      mode,
      outputRepository: (mode === "review" && policy.reviewRepository) || own.repository,
    };
  }

  if (!matches(Envelope, control)) return badEnvelope(schemaProblems(Envelope, control).join("; "));
  const [target, ...others] = resource_scope?.resources ?? [];
  if (
    !target ||
    others.length > 0 ||
    target.host !== own.host ||
    !sameName(target.repository, control.target_repo)
  ) {
    return {
      reason: "wrong_target",
      summary: `This Work was not admitted for ${control.target_repo} alone.`,
    };
  }
  const problem = envelopeProblem(central, control);
  return problem
    ? badEnvelope(problem)
    : { target, mode, outputRepository: control.safe_output_repo, envelope: control };
}

const badEnvelope = (problem: string): Refusal => ({
  reason: "bad_envelope",
  summary: `The control envelope is malformed: ${problem}.`,
});

function envelopeProblem(central: Central, envelope: Envelope): string | undefined {
  const {
    central_repo,
    target_repo,
    safe_output_repo,
    safe_output_mode,
    correlation_id,
    control_plane_run_url,
  } = envelope;
  if (!sameName(central_repo, central.repository.repository))
    return `"central_repo" is not ${central.repository.repository}`;
  if (sameName(safe_output_repo, target_repo) !== (safe_output_mode === "live")) {
    return '"safe_output_repo" must be the target when live, and another repository in review';
  }
  const runId = /^(\d+)-\d+$/.exec(correlation_id)?.[1] ?? /\d+$/.exec(control_plane_run_url)?.[0];
  return runId && control_plane_run_url === runUrl(central, runId)
    ? undefined
    : '"control_plane_run_url" is not that of the dispatching run';
}

/** Why today's policy forbids a route, even if it was allowed when the Work was queued. */
export function policyRefusal(
  policy: ControlPolicy,
  profile: string,
  { target, mode, envelope }: Route,
): Refusal | undefined {
  const name = target.repository;
  const stopped = workerRefusal(policy, profile);
  if (stopped) return stopped;
  if (envelope && !inScope(policy.scope, name))
    return { reason: "out_of_scope", summary: `${name} is outside "control-plane.scope".` };
  if (exceeds(mode, allowedMode(policy, name, profile))) {
    return { reason: "mode_above_ceiling", summary: `${profile} may only run in review on ${name}.` };
  }
  return undefined;
}
