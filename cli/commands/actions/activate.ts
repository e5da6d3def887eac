import path from "node:path";
import { activate } from "../../../factory/dispatch/activate.ts";
import { prepareWorker } from "../../../factory/worker-run.ts";
import { plural } from "../../../prompts/markdown.ts";
import { TARGET_BUNDLE } from "../../../workflows/runner.ts";
import { jobFolder, suppliedAssignment, writeActivation } from "../../../workflows/steps/job-files.ts";
import type { Invocation, Reply } from "../../command.ts";
import { openTrustedStep } from "./trusted-step.ts";

export default async function activateStep(invocation: Invocation): Promise<Reply> {
  const supplied = suppliedAssignment();
  const step = await openTrustedStep(invocation);
  const { host, ledger, fleet } = step;
  const activation = await prepareWorker(step, await activate(host, ledger, supplied));

  const { assignment, repository: target } = activation.briefing;
  const isOwn = target.repository_id === host.repository.repository_id;
  if (!isOwn) await fleet.bundleTarget(target, path.join(await jobFolder("activation"), TARGET_BUNDLE));
  await writeActivation(activation, {
    target: isOwn ? "checkout" : "bundle",
    "repository-id": target.repository_id,
  });
  return {
    json: { assignment },
    text: () => `The ledger granted this run ${plural(assignment.claims.length, "Claim")}.`,
  };
}
