import { queueStatistics } from "../../factory/queue/statistics.ts";
import { columns } from "../columns.ts";
import type { Invocation, Reply } from "../command.ts";
import { openQueue, type HostOptions } from "../open-factory.ts";
import { pauseLines, uninitialized } from "./queue-common.ts";

export default async function queueStats(invocation: Invocation<HostOptions>): Promise<Reply> {
  const { state } = await (await openQueue(invocation, invocation.options)).ledger.read();
  const { counts, pools } = queueStatistics(state);
  if (!state) return uninitialized({ counts, pools });
  return {
    json: { queue_state: "ready", policy_epoch: state.epoch, paused: state.paused, counts, pools },
    text: () =>
      [
        ...columns(Object.entries(counts).map(([name, count]) => [name, String(count)])),
        "",
        ...pools.map(
          ({ pool, pending, pending_limit, reserved, concurrency }) =>
            `Pool ${pool}: ${pending} of ${pending_limit} Works unfinished, ${reserved} of ${concurrency} runs reserved.`,
        ),
        ...pauseLines(state),
      ].join("\n"),
  };
}
