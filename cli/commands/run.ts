import { checkLintable } from "../../checkout/scan/roots.ts";
import { planOwnDay } from "../../factory/control/day-plan.ts";
import { graphReport } from "../../factory/queue/archive.ts";
import { cohortId } from "../../plans/daily-plan.ts";
import type { Invocation, Reply } from "../command.ts";
import { dayRequest, type DayOptions } from "../day-request.ts";
import { dayReply } from "../day-summary.ts";
import { carryOut, openLocalDay } from "../local-day.ts";

export default async function run(invocation: Invocation<DayOptions>): Promise<Reply> {
  const day = await openLocalDay(invocation);
  const { host, ledger } = day;
  const request = dayRequest(invocation.options, host.run.createdAt);
  const dispatchers = await day.dispatchers();
  const plans = await Promise.all(
    dispatchers.map(async (dispatcher) => [dispatcher, await planOwnDay(day, dispatcher, request)] as const),
  );
  await checkLintable(day.repository, day.settings.scan);

  // Everything above only reads, so that bad input changes nothing.
  const notices = await carryOut(day, plans);
  notices.forEach(invocation.warn);
  const works = await graphReport(await ledger.read(), cohortId(request.date));
  return dayReply({ date: request.date, works, notices, items: await host.tracker.list() });
}
