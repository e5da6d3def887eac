import { signersIn } from "../../factory/queue/delivery-keys.ts";
import { readSegments } from "../../factory/queue/history.ts";
import { verifyHistory } from "../../factory/queue/verify.ts";
import { plural } from "../../prompts/markdown.ts";
import type { Invocation, Reply } from "../command.ts";
import { openQueue, type HostOptions } from "../open-factory.ts";
import { uninitialized } from "./queue-common.ts";

export default async function queueVerify(invocation: Invocation<HostOptions>): Promise<Reply> {
  const { host, ledger, settings } = await openQueue(invocation, invocation.options);
  const view = await ledger.read();
  if (!view.state) return uninitialized({ valid: true });
  await signersIn(view);
  const segments = await readSegments(host.store, settings.ledger?.branch);
  const { lines, works, checkpoints } = verifyHistory(segments);
  return {
    json: { queue_state: "ready", valid: true, lines, works, checkpoints },
    text: () =>
      `The ledger is valid: ${plural(lines, "line")}, ${plural(works, "Work")}, ${plural(checkpoints, "checkpoint")}.`,
  };
}
