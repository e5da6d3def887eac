import { planFleetDay } from "../../factory/control/orchestrator.ts";
import { graphReport } from "../../factory/queue/archive.ts";
import { fleetGraphId } from "../../plans/daily-plan.ts";
import { FactoryError } from "../../plans/errors.ts";
import type { Invocation, Reply } from "../command.ts";
import { fleetRequest, type FleetOptions } from "../day-request.ts";
import { fleetReply } from "../fleet-summary.ts";
import { carryOut, openLocalDay } from "../local-day.ts";
import { listOutputs } from "../local-outputs.ts";

interface Options extends FleetOptions {
  clones?: string;
  repo?: string;
}

export default async function orchestrate(invocation: Invocation<Options>): Promise<Reply> {
  const { options } = invocation;
  if (options.repo !== undefined) return previewGitHub(invocation, options.repo);

  const day = await openLocalDay(invocation, options.clones);
  if (!day.clones) {
    throw new FactoryError(
      "no_fleet",
      "There is no fleet to orchestrate.",
      'Name a folder of clones with --clones or "control-plane.inventory.folder", or a control repository with --repo. For this repository alone, use `eslint-factory run`.',
    );
  }
  const request = fleetRequest(options, day.host.run.createdAt);
  const dispatchers = await day.dispatchers();
  const plans = [];
  for (const dispatcher of dispatchers)
    plans.push([dispatcher, await planFleetDay(day, dispatcher, request)] as const);
  const planned = plans.map(([, plan]) => plan);
  if (request.dryRun) return fleetReply(request.date, planned);

  const notices = await carryOut(day, plans);
  const works = await graphReport(await day.ledger.read(), fleetGraphId(request.date));
  return fleetReply(request.date, planned, {
    date: request.date,
    works,
    notices,
    items: await listOutputs(day.repository),
  });
}

async function previewGitHub(invocation: Invocation<Options>, repo: string): Promise<Reply> {
  if (!invocation.options.dryRun) {
    throw new FactoryError(
      "not_in_actions",
      "On GitHub, the dispatcher workflow orchestrates.",
      "Add --dry-run to see its plan, or start it with `eslint-factory launch`.",
    );
  }
  const { openGitHubFactory } = await import("../open-github-factory.ts");
  const { planActionsDay } = await import("../actions-day.ts");
  const factory = await openGitHubFactory(await invocation.repository(), { repo });
  const request = fleetRequest(invocation.options, factory.host.run.createdAt);
  const plans = [];
  for (const dispatcher of await factory.dispatchers())
    plans.push(await planActionsDay(factory, dispatcher, request));
  return fleetReply(request.date, plans);
}
