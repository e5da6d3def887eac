import { controlledWriter } from "../../../factory/control/controlled-writer.ts";
import { settle } from "../../../factory/dispatch/settle.ts";
import { findWorks, reportOf, type WorkReport } from "../../../factory/queue/archive.ts";
import { NOTHING_TO_DO } from "../../../plans/staged.ts";
import { render } from "../../../prompts/render.ts";
import { suppliedAssignment } from "../../../workflows/steps/job-files.ts";
import type { Invocation, Reply } from "../../command.ts";
import { oneLine } from "./log.ts";
import { openTrustedStep } from "./trusted-step.ts";

const wentWell = ({ state, reason }: WorkReport): boolean => state === "verified" || reason === NOTHING_TO_DO;

export default async function settleStep(invocation: Invocation): Promise<Reply> {
  const { dispatch_id: dispatchId, claims } = suppliedAssignment();
  const step = await openTrustedStep(invocation);
  const { host, ledger, progress, notice } = step;
  // Read as a reconciler reads it: bounded, and never unpacked to this job's disk.
  const staged = await host.runs.staged(host.run.id);
  await settle({ host, ledger, writer: controlledWriter(step), dispatchId, staged, progress, notice });

  const found = await findWorks(
    await ledger.read(),
    claims.map(({ work_id }) => work_id),
  );
  const works = [...found.values()].map(reportOf);
  await step.summarize(render("worker-run", { works: works.map(forSummary) }));
  await step.conclude();
  for (const work of works.filter((other) => !wentWell(other))) notice(describe(work));
  return {
    json: { works },
    text: () => works.map(describe).join("\n"),
    exitCode: works.every(wentWell) ? 0 : 2,
  };
}

function outcomeOf({ state, reason }: WorkReport): string {
  if (state === "verified") return "done";
  if (reason === NOTHING_TO_DO) return "nothing to do";
  if (state === "cancelled" || state === "delivery_failed") return `failed (${reason})`;
  return `left to the next dispatcher run (${reason ?? state})`;
}

function describe(work: WorkReport): string {
  return oneLine([`${work.profile}: ${outcomeOf(work)}.`, work.summary, ...work.skipped].join(" "));
}

function forSummary(work: WorkReport): object {
  return {
    ...work,
    outcome: outcomeOf(work),
    outputs: work.outputs.filter(({ location }) => /^https?:/.test(location)),
  };
}
