import { lintRoots } from "../../checkout/scan/roots.ts";
import { describeScope } from "../../checkout/scan/scope/describe.ts";
import { dayRequest, runDay, worksOfDay, type DayOptions } from "../../factory/day.ts";
import { defaultBranchOf } from "../../factory/hosts/local/default-branch.ts";
import { withPreviewState } from "../../factory/hosts/local/preview.ts";
import type { Invocation, Reply } from "../command.ts";
import { dayReply, previewReply, type Day } from "../day-summary.ts";
import { openDay } from "../open-factory.ts";

export default async function run(invocation: Invocation<DayOptions>): Promise<Reply> {
  const repository = await invocation.repository();
  const { name = "", isCheckedOut } = await defaultBranchOf(repository);
  if (isCheckedOut) return dayReply(await runOneDay(invocation, false));

  // A live day would make branches.
  const options = {
    ...invocation.options,
    mode: invocation.options.mode?.replace(/^live$/, "review") ?? "review",
  };
  const { result, page } = await withPreviewState(repository, (preview) =>
    runOneDay({ ...invocation, options, repository: async () => preview }, true),
  );
  return previewReply(result, name, page);
}

async function runOneDay(invocation: Invocation<DayOptions>, isPreview: boolean): Promise<Day> {
  const day = await openDay(invocation, { isPreview });
  const request = dayRequest(invocation.options, day.host.run.createdAt);
  const { date } = request;
  const { notices } = await runDay(day, request);
  const works = await worksOfDay(day, date);
  const isScopeTold = works.length === 0 || works.some(({ profile }) => profile === "eslint-monster");
  const scope = isScopeTold ? undefined : describeScope(await lintRoots(day.repository, day.settings.scan));
  return { date, notices, works, scope, items: await day.host.tracker.list() };
}
