import { dispatchesIn, unfinishedWorks } from "../../factory/queue/state.ts";
import { columns } from "../columns.ts";
import type { Invocation, Reply } from "../command.ts";
import { openQueue, type HostOptions } from "../open-factory.ts";
import { pauseLines, uninitialized } from "./queue-common.ts";

export default async function queueStats(invocation: Invocation<HostOptions>): Promise<Reply> {
  const { state } = await (await openQueue(invocation, invocation.options)).ledger.read();
  const counts = {
    available: 0,
    claimed: 0,
    completed: 0,
    verified: 0,
    cancelled: 0,
    delivery_failed: 0,
    ...state?.archived,
  };
  if (!state) return uninitialized({ counts, pools: [] });

  for (const work of state.works.values()) counts[work.status.state]++;
  const { pending_limit } = state.policy;
  const pools = Object.entries(state.policy.pools).map(([pool, { concurrency }]) => ({
    pool,
    pending: unfinishedWorks(state).filter((work) => work.pool === pool).length,
    pending_limit,
    reserved: dispatchesIn(state, pool).length,
    concurrency,
  }));
  return {
    json: { queue_state: "ready", policy_epoch: state.epoch, paused: state.paused, counts, pools },
    text: () =>
      [
        ...columns(Object.entries(counts).map(([name, count]) => [name, String(count)])),
        "",
        ...pools.map(
          ({ pool, pending, reserved, concurrency }) =>
            `Pool ${pool}: ${pending} of ${pending_limit} Works unfinished, ${reserved} of ${concurrency} runs reserved.`,
        ),
        ...pauseLines(state),
      ].join("\n"),
  };
}
