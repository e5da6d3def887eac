import { headCommit } from "../../../checkout/repository.ts";
import { NOTHING_TO_DO } from "../../../plans/staged.ts";
import { workClaims } from "../../../workers/claim-loop.ts";
import type { Mission } from "../../../workers/mission.ts";
import type { Invocation, Reply } from "../../command.ts";
import { missionFor } from "../../../factory/engine.ts";
import { readActivation, writeStaged, type Activation } from "./job-files.ts";
import { oneLine, stepLog } from "./log.ts";

export default async function work(invocation: Invocation): Promise<Reply> {
  const activation = await readActivation();
  return stage(invocation, activation, missionFor(activation.briefing.declaration));
}

/** Runs a mission for each Claim, and leaves what it proposes for the `settle` job. */
export async function stage(
  invocation: Invocation,
  { briefing, settings, today }: Activation,
  mission: Mission,
): Promise<Reply> {
  const source = await invocation.repository();
  const { progress } = stepLog(invocation);
  const staged = await workClaims(mission, briefing, {
    source,
    commit: await headCommit(source),
    settings,
    today,
    progress,
  });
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
