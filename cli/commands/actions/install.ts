import { installTarget } from "../../../workflows/steps/install.ts";
import { readActivation } from "../../../workflows/steps/job-files.ts";
import type { Invocation, Reply } from "../../command.ts";
import { stepLog } from "./log.ts";
import { stage } from "./work.ts";

/** A failure is staged too, so that the ledger gives its cause and not just a run that ended. */
export default async function install(invocation: Invocation): Promise<Reply> {
  const activation = await readActivation();
  const { progress } = stepLog(invocation);
  const { installations, failure } = await installTarget(await invocation.repository(), activation, progress);
  if (!failure) return { json: { installations }, text: () => "Installed." };
  const outcome = { kind: "failed", reason: "install_failed", lasting: false, summary: failure } as const;
  return stage(invocation, activation, async () => outcome);
}
