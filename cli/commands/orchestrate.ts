import { checkLintable } from "../../checkout/scan/roots.ts";
import { planOwnDay } from "../../factory/control/day-plan.ts";
import { planFleetDay } from "../../factory/control/orchestrator.ts";
import { graphReport } from "../../factory/queue/archive.ts";
import { cohortId, fleetGraphId } from "../../plans/daily-plan.ts";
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
  const { repo, clones, dryRun } = invocation.options;
  if (repo === undefined) return orchestrateHere(invocation);
  if (clones !== undefined)
    throw new FactoryError(
      "bad_option",
      "--repo and --clones name two different fleets.",
      "Keep one of the two.",
    );
  return dryRun ? previewOnGitHub(invocation, repo) : startOnGitHub(invocation);
}

async function orchestrateHere(invocation: Invocation<Options>): Promise<Reply> {
  const day = await openLocalDay(invocation, invocation.options.clones);
  if (!day.clones && day.settings["control-plane"]?.scope) {
    throw new FactoryError(
      "no_fleet",
      '"control-plane.scope" describes a fleet, but nothing says where it is.',
      'Name a folder of clones with --clones or "control-plane.inventory.folder", or the control repository on GitHub with --repo.',
    );
  }
  const [planDay, graphId] = day.clones ? [planFleetDay, fleetGraphId] : [planOwnDay, cohortId];
  const request = fleetRequest(invocation.options, day.host.run.createdAt);
  const { date } = request;
  const plans = [];
  for (const dispatcher of await day.dispatchers())
    plans.push([dispatcher, await planDay(day, dispatcher, request)] as const);
  const planned = plans.map(([, plan]) => plan);
  if (request.dryRun) return fleetReply(date, planned);

  if (!day.clones) await checkLintable(day.repository, day.settings.scan);
  const notices = await carryOut(day, plans);
  notices.forEach(invocation.warn);
  const works = await graphReport(await day.ledger.read(), graphId(date));
  return fleetReply(date, planned, { date, works, notices, items: await listOutputs(day.repository) });
}

async function previewOnGitHub(invocation: Invocation<Options>, repo: string): Promise<Reply> {
  const { openGitHubFactory } = await import("../open-github-factory.ts");
  const { planActionsDay } = await import("../actions-day.ts");
  const factory = await openGitHubFactory(await invocation.repository(), { repo });
  const request = fleetRequest(invocation.options, factory.host.run.createdAt);
  const plans = [];
  for (const dispatcher of await factory.dispatchers())
    plans.push(await planActionsDay(factory, dispatcher, request));
  return fleetReply(request.date, plans);
}

/** There the dispatcher workflow orchestrates, so the request travels as its inputs. */
async function startOnGitHub(invocation: Invocation<Options>): Promise<Reply> {
  const { options } = invocation;
  if (options.date !== undefined) {
    throw new FactoryError(
      "bad_option",
      "On GitHub, a day's date is that of its dispatcher's run.",
      "Leave --date out, or add --dry-run.",
    );
  }
  const { mode, target } = fleetRequest(options, Date.now());
  const { default: launch } = await import("./launch.ts");
  return launch(invocation, {
    safe_output_mode: mode,
    target_repo: target,
    max_repos: options.maxRepos?.toString(),
  });
}
