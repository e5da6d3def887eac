import { dayRequest, planDays, runDay, worksOfDay, type DayOptions } from "../../factory/day.ts";
import { listOutputs } from "../../factory/hosts/outputs.ts";
import { FactoryError } from "../../plans/errors.ts";
import type { Invocation, Reply } from "../command.ts";
import { fleetReply } from "../fleet-summary.ts";
import { openDay, openFactory, type FleetOptions } from "../open-factory.ts";

type Options = DayOptions & FleetOptions;

export default async function orchestrate(invocation: Invocation<Options>): Promise<Reply> {
  const { options } = invocation;
  if (options.repo !== undefined && options.clones !== undefined) {
    const message = "--repo and --clones name two different fleets.";
    throw new FactoryError("bad_option", message, "Keep one of the two.");
  }
  if (options.dryRun) {
    const factory = await openFactory(invocation, options);
    const request = dayRequest(options, factory.host.run.createdAt);
    return fleetReply(request.date, [...(await planDays(factory, request)).values()]);
  }
  if (options.repo !== undefined) return launchDay(invocation);

  const day = await openDay(invocation, { fleet: options });
  const request = dayRequest(options, day.host.run.createdAt);
  const { date } = request;
  const { plans, notices } = await runDay(day, request);
  const works = await worksOfDay(day, date);
  return fleetReply(date, plans, { date, works, notices, items: await listOutputs(day.repository) });
}

/** With `--repo`, the dispatcher workflow runs the day, so the request is sent as its inputs. */
async function launchDay(invocation: Invocation<Options>): Promise<Reply> {
  const { date, maxRepos } = invocation.options;
  if (date !== undefined) {
    const message = "On GitHub, a day's date is that of its dispatcher's run.";
    throw new FactoryError("bad_option", message, "Leave --date out, or add --dry-run.");
  }
  const { mode, target } = dayRequest(invocation.options, Date.now());
  const { default: launch } = await import("./launch.ts");
  return launch(invocation, { safe_output_mode: mode, target_repo: target, max_repos: maxRepos?.toString() });
}
