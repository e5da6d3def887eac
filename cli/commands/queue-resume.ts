import { setPaused } from "../../factory/dispatch/operator.ts";
import type { Invocation, Reply } from "../command.ts";
import { openQueue, type HostOptions } from "../open-factory.ts";

export default async function queueResume(invocation: Invocation<HostOptions>): Promise<Reply> {
  const queue = await openQueue(invocation, invocation.options);
  const changed = await setPaused(queue, ["admission_paused", "grants_paused"], undefined);
  return {
    json: { changed, paused: {} },
    text: () => (changed ? "Resumed. The dispatcher's next run carries on." : "The queue was not paused."),
  };
}
