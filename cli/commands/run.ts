import { dayRequest, runDay, worksOfDay, type DayOptions } from "../../factory/day.ts";
import type { Invocation, Reply } from "../command.ts";
import { dayReply } from "../day-summary.ts";
import { openDay } from "../open-factory.ts";

export default async function run(invocation: Invocation<DayOptions>): Promise<Reply> {
  const day = await openDay(invocation);
  const request = dayRequest(invocation.options, day.host.run.createdAt);
  const { date } = request;
  const { notices } = await runDay(day, request);
  return dayReply({
    date,
    notices,
    works: await worksOfDay(day, date),
    items: await day.host.tracker.list(),
  });
}
