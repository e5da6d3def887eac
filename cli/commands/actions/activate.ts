import path from "node:path";
import { briefWorker } from "../../../factory/control/briefing.ts";
import { activate } from "../../../factory/dispatch/activate.ts";
import { utcDate } from "../../../plans/date.ts";
import { plural } from "../../../prompts/markdown.ts";
import { TARGET_BUNDLE } from "../../../workflows/runner.ts";
import type { Invocation, Reply } from "../../command.ts";
import { jobFolder, writeActivation } from "./job-files.ts";
import { openTrustedStep, suppliedAssignment } from "./trusted-step.ts";

export default async function activateStep(invocation: Invocation): Promise<Reply> {
  const supplied = suppliedAssignment();
  const step = await openTrustedStep(invocation);
  const { host, ledger, fleet } = step;
  const { assignment, state } = await activate(host, ledger, supplied);
  const briefing = await briefWorker(step, assignment, state);

  const target = briefing.repository;
  const isOwn = target.repository_id === host.repository.repository_id;
  if (!isOwn) await fleet.bundleTarget(target, path.join(await jobFolder("activation"), TARGET_BUNDLE));
  // How to lint is the target's to say. Which agent runs is not.
  const settings = isOwn
    ? step.settings
    : { ...(await fleet.settingsOf(target)), engine: step.settings.engine };
  await writeActivation(
    { briefing, settings, today: utcDate(host.run.createdAt) },
    { target: isOwn ? "checkout" : "bundle", "repository-id": target.repository_id },
  );
  return {
    json: { assignment },
    text: () => `The ledger granted this run ${plural(assignment.claims.length, "Claim")}.`,
  };
}
