import { setPaused, type PauseKind } from "../../factory/dispatch/operator.ts";
import { existing } from "../../factory/find-work.ts";
import { badOption } from "../../plans/options.ts";
import { shorten } from "../../prompts/markdown.ts";
import type { Invocation, Reply } from "../command.ts";
import { openQueue, type HostOptions } from "../open-factory.ts";
import { pauseLines } from "./queue-common.ts";

export default async function queuePause(
  invocation: Invocation<HostOptions & { only?: string; reason?: string }>,
): Promise<Reply> {
  const { only, reason } = invocation.options;
  if (only !== undefined && only !== "admission" && only !== "grants") {
    throw badOption("--only", only, "Use admission or grants.");
  }
  const controls: PauseKind[] = only ? [`${only}_paused`] : ["admission_paused", "grants_paused"];
  const queue = await openQueue(invocation, invocation.options);
  const changed = await setPaused(queue, controls, shorten(reason || "no reason given", 500));
  const state = existing(await queue.ledger.read());
  return { json: { changed, paused: state.paused }, text: () => pauseLines(state).join("\n") };
}
