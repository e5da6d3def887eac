import { launchDispatcher } from "../../workflows/launch.ts";
import type { DispatcherInputs } from "../../workflows/runner.ts";
import type { Invocation, Reply } from "../command.ts";

export default async function launch(
  invocation: Invocation<{ repo?: string; ref?: string }>,
  inputs?: DispatcherInputs,
): Promise<Reply> {
  const run = await launchDispatcher(invocation, {
    ...invocation.options,
    workflow: invocation.args[0],
    inputs,
  });
  return { json: run, text: () => `Started ${run.workflow} on ${run.ref}: ${run.url}` };
}
