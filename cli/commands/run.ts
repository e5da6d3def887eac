import { withoutCredentials } from "../../checkout/program.ts";
import { headCommit } from "../../checkout/repository.ts";
import { checkLintable } from "../../checkout/scan/roots.ts";
import { expireItems } from "../../factory/delivery/expiry.ts";
import { hostCourier } from "../../factory/delivery/host-courier.ts";
import { runUntilSettled } from "../../factory/dispatch/until-settled.ts";
import { becomeDispatcher } from "../../factory/hosts/local/host.ts";
import { localRoute } from "../../factory/hosts/local/runs.ts";
import { graphReport } from "../../factory/queue/archive.ts";
import { resolvePolicy } from "../../factory/queue/policy.ts";
import { readWorkQueueSettings } from "../../factory/queue/settings.ts";
import { buildDailyPlan, cohortId } from "../../plans/daily-plan.ts";
import { checkDate, utcDate } from "../../plans/date.ts";
import { builtInProfiles } from "../../plans/declaration.ts";
import { FactoryError } from "../../plans/errors.ts";
import type { Invocation, Reply } from "../command.ts";
import { dayReply } from "../day-summary.ts";
import { openFactory } from "../open-factory.ts";

export default async function run(invocation: Invocation<{ date?: string; mode?: string }>): Promise<Reply> {
  const { options, progress } = invocation;
  if (options.date !== undefined) checkDate(options.date);
  if (options.mode !== undefined && options.mode !== "review") {
    throw new FactoryError(
      "bad_mode",
      `The mode "${options.mode}" is more than the settings allow.`,
      "Use --mode review.",
    );
  }

  const repository = await invocation.repository();
  const commit = await headCommit(repository);
  const launcher = { commit, env: withoutCredentials(), progress };
  const { host, ledger, settings, declarationOf } = await openFactory(repository, { launcher });
  const queueSettings = await readWorkQueueSettings(repository.root);
  const workers = await Promise.all(builtInProfiles.map(declarationOf));
  await checkLintable(repository, settings.scan);

  // Everything above only reads, so that bad input changes nothing.
  await becomeDispatcher(repository, host);
  await expireItems(host.tracker, workers, host.clock.now());
  const date = options.date ?? utcDate(host.run.createdAt);
  const routes = Object.fromEntries(
    workers.map(({ profile, pool }) => [profile, { ...localRoute(profile), pool }]),
  );
  const { notices } = await runUntilSettled({
    host,
    ledger,
    progress,
    courier: hostCourier(host, declarationOf),
    policy: resolvePolicy(queueSettings, routes),
    nodes: buildDailyPlan(date, host.repository, workers),
    pool: "default",
    maxClaims: workers.length,
    maxDispatches: workers.length,
  });

  notices.forEach(invocation.warn);
  const works = await graphReport(await ledger.read(), cohortId(date));
  return dayReply({ date, commit, works, notices, items: await host.tracker.list() });
}
