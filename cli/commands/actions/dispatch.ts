import { dayRequest, runDay } from "../../../factory/day.ts";
import { plural } from "../../../prompts/markdown.ts";
import { openActionsDay, requestedOptions } from "../../../workflows/steps/dispatch.ts";
import type { Invocation, Reply } from "../../command.ts";
import { planMarkdown } from "../../fleet-summary.ts";
import { openTrustedStep } from "./trusted-step.ts";

export default async function dispatch(invocation: Invocation): Promise<Reply> {
  const step = await openTrustedStep(invocation);
  const request = dayRequest(requestedOptions(), step.host.run.createdAt);
  const { date } = request;
  const day = await openActionsDay({
    ...step,
    prepare: (plans) => step.summarize(planMarkdown(date, plans)).then(() => []),
  });
  const { launched, notices, failed } = await runDay(day, request).finally(step.conclude);
  if (launched) await step.host.pruneRevisions(step.ledger);
  const outcome = launched ? `launched ${plural(launched.length, "worker")}` : "nothing to admit";
  return {
    json: { date, launched: launched ?? [], notices },
    text: () => `Factory day ${date}: ${outcome}.`,
    exitCode: failed ? 2 : 0,
  };
}
