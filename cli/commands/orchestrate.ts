import { dayRequest, planDays, runDay, worksOfDay, type DayOptions } from "../../factory/day.ts";
import type { Factory } from "../../factory/factory.ts";
import { listOutputs } from "../../factory/hosts/outputs.ts";
import { FactoryError } from "../../plans/errors.ts";
import type { Invocation, Reply } from "../command.ts";
import { fleetReply } from "../fleet-summary.ts";
import { openDay, type HostOptions } from "../open-factory.ts";

type Options = DayOptions & HostOptions & { clones?: string };

export default async function orchestrate(invocation: Invocation<Options>): Promise<Reply> {
  const { options } = invocation;
  if (options.repo !== undefined) return orchestrateOnGitHub(invocation);
  const day = await openDay(invocation, options);
  if (options.dryRun) return preview(day, options);

  const request = dayRequest(options, day.host.run.createdAt);
  const { date } = request;
  const { plans, notices } = await runDay(day, request);
  const works = await worksOfDay(day, date);
  return fleetReply(date, plans, { date, works, notices, items: await listOutputs(day.repository) });
}

async function preview(factory: Factory, options: Options): Promise<Reply> {
  const request = dayRequest(options, factory.host.run.createdAt);
  return fleetReply(request.date, [...(await planDays(factory, request)).values()]);
}

/** There the dispatcher workflow orchestrates, so the request is sent as its inputs. */
async function orchestrateOnGitHub(invocation: Invocation<Options>): Promise<Reply> {
  const { options } = invocation;
  const { repo, clones, date, maxRepos } = options;
  if (clones !== undefined)
    throw new FactoryError(
      "bad_option",
      "--repo and --clones name two different fleets.",
      "Keep one of the two.",
    );
  if (options.dryRun) {
    const { openGitHubFactory } = await import("../open-github-factory.ts");
    return preview(await openGitHubFactory(await invocation.repository(), { repo }), options);
  }
  if (date !== undefined) {
    const message = "On GitHub, a day's date is that of its dispatcher's run.";
    throw new FactoryError("bad_option", message, "Leave --date out, or add --dry-run.");
  }
  const { mode, target } = dayRequest(options, Date.now());
  const { default: launch } = await import("./launch.ts");
  return launch(invocation, { safe_output_mode: mode, target_repo: target, max_repos: maxRepos?.toString() });
}
