import { setPaused } from "../../factory/dispatch/operator.ts";
import type { Invocation, Reply } from "../command.ts";
import { openQueue, type QueueOptions } from "./queue-common.ts";

export default async function queueResume(invocation: Invocation<QueueOptions>): Promise<Reply> {
  const changed = await setPaused(
    await openQueue(invocation),
    ["admission_paused", "grants_paused"],
    undefined,
  );
  return {
    json: { changed, paused: {} },
    text: () => (changed ? "Resumed. The dispatcher's next run carries on." : "The queue was not paused."),
  };
}
