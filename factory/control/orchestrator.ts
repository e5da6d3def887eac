import type { WorkNode } from "../../plans/assignment.ts";
import { buildFleetNode } from "../../plans/daily-plan.ts";
import type { DispatcherDeclaration } from "../../plans/declaration.ts";
import { FactoryError } from "../../plans/errors.ts";
import { sameName } from "../../plans/repository.ts";
import type { Candidate } from "../hosts/fleet.ts";
import { findWorks } from "../queue/archive.ts";
import { workId } from "../queue/ids.ts";
import type { Ledger } from "../queue/ledger.ts";
import type { Control } from "./authorize.ts";
import { dayWorkers, effectiveMode, type DayWorkers, type DayPlan, type DayRequest } from "./day-plan.ts";
import { takeTurns } from "./rotation.ts";
import { runUrl } from "./route.ts";
import { selectTargets, type Cap, type Selection } from "./selection.ts";

export interface FleetRequest extends DayRequest {
  dryRun?: boolean;
  /** Like `mode`, it can only lower the policy's limit. */
  maxRepositories?: number;
  /** How many worker runs can start today, on a host whose dispatcher does not wait for them. */
  dispatchLimit?: Cap;
}

export interface FleetPlan extends DayPlan {
  selection: Selection;
}

/** Chooses the day's targets and their Work. It reads targets and never writes to one. */
export async function planFleetDay(
  control: Control & { ledger: Ledger },
  dispatcher: DispatcherDeclaration,
  request: FleetRequest,
): Promise<FleetPlan> {
  const { host, ledger } = control;
  const { date, dryRun = false } = request;
  const allowed = await dayWorkers(control, dispatcher, request);
  const central = host.repository.repository;
  const reviewRepository = request.reviewRepository ?? allowed.policy.reviewRepository ?? central;
  const candidates = await discover(control, allowed, request, reviewRepository);

  const nodesOf = ({ verdicts }: Selection): WorkNode[] =>
    verdicts
      .filter(({ selected }) => selected)
      .flatMap(({ candidate: { identity } }, rank) =>
        allowed.workers.map((worker) => {
          const mode = effectiveMode(allowed.policy, identity.repository, worker.profile, request.mode);
          return buildFleetNode(date, identity, worker, {
            target_repo: identity.repository,
            safe_output_mode: mode,
            safe_output_repo: mode === "live" ? identity.repository : reviewRepository,
            correlation_id: `${host.run.id}-${rank + 1}`,
            central_repo: central,
            control_plane_run_url: runUrl(host, host.run.id),
          });
        }),
      );

  let planned: WorkNode[] = [];
  const selection = await takeTurns(host, dispatcher.pool, date, dryRun, (served) => {
    const chosen = selectTargets(candidates, allowed.policy, served, date, capsOf(allowed, request));
    // Build the nodes before the rotation is saved, so that a refused request does not use up a turn.
    planned = nodesOf(chosen);
    return chosen;
  });

  // A node names the run that built it, so a rerun must reuse the nodes that were already admitted.
  const admitted = await findWorks(await ledger.read(), planned.map(workId));
  const nodes = planned.map((node) => ({
    ...node,
    payload: admitted.get(workId(node))?.payload ?? node.payload,
  }));
  return { ...allowed, selection, nodes };
}

async function discover(
  { host, fleet }: Control,
  { policy }: DayWorkers,
  { target }: FleetRequest,
  reviewRepository: string,
): Promise<Candidate[]> {
  const found = await fleet.discover(policy.scope, policy.scanLimit);
  if (found.length > policy.scanLimit) {
    throw new FactoryError(
      "fleet_too_large",
      `More than ${policy.scanLimit} repositories were found, and those past the limit would never be served.`,
      'Narrow "control-plane.scope", or raise "control-plane.inventory.max-scan-repositories".',
    );
  }
  const absent = (policy.scope.repositories ?? [])
    .filter((name) => !found.some(({ identity }) => sameName(identity.repository, name)))
    .map((repository) => ({
      identity: { ...host.repository, repository, repository_id: "" },
      activeAt: 0,
      unfit: "allowed-repositories names it, but it was not found",
    }));
  const wanted = [...found, ...absent].filter(
    ({ identity }) => !target || sameName(identity.repository, target),
  );
  if (target && wanted.length === 0) {
    throw new FactoryError(
      "no_such_target",
      `${target} is not in the fleet.`,
      "See the names with `eslint-factory orchestrate --dry-run`.",
    );
  }
  const isOurs = (name: string): boolean =>
    [host.repository.repository, reviewRepository].some((ours) => sameName(ours, name));
  return wanted.map((candidate) =>
    isOurs(candidate.identity.repository)
      ? { ...candidate, unfit: "it is the control or review repository" }
      : candidate,
  );
}

function capsOf({ workers }: DayWorkers, { maxRepositories, dispatchLimit }: FleetRequest): Cap[] {
  if (workers.length === 0) return [{ count: 0, source: "having no worker to run" }];
  return [
    ...(maxRepositories ? [{ count: maxRepositories, source: "--max-repos" }] : []),
    ...(dispatchLimit ? [{ ...dispatchLimit, count: Math.floor(dispatchLimit.count / workers.length) }] : []),
  ];
}
