import { headCommit } from "../../../checkout/repository.ts";
import { runWorker, type Activation } from "../../../factory/worker-run.ts";
import { NOTHING_TO_DO } from "../../../plans/staged.ts";
import type { Mission } from "../../../workers/mission.ts";
import { readActivation, writeStaged } from "../../../workflows/steps/job-files.ts";
import type { Invocation, Reply } from "../../command.ts";
import { oneLine, stepLog } from "./log.ts";

export default async function work(invocation: Invocation): Promise<Reply> {
  return stage(invocation, await readActivation());
}

/** Runs the mission for each Claim, and leaves its intents for the `settle` job. */
export async function stage(
  invocation: Invocation,
  activation: Activation,
  mission?: Mission,
): Promise<Reply> {
  const source = await invocation.repository();
  const { progress } = stepLog(invocation);
  const staged = await runWorker(activation, { source, commit: await headCommit(source), progress }, mission);
  await writeStaged(staged);

  const { finishes } = staged;
  return {
    json: { finishes },
    text: () =>
      finishes
        .map(({ outcome, reason, summary = "" }) => `${reason ?? outcome}: ${oneLine(summary)}`)
        .join("\n"),
    exitCode: finishes.some(({ outcome, reason }) => outcome === "cancelled" && reason !== NOTHING_TO_DO)
      ? 2
      : 0,
  };
}
