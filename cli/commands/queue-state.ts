import { worksIn } from "../../factory/find-work.ts";
import { reportOf } from "../../factory/queue/archive.ts";
import { shortId } from "../../factory/queue/ids.ts";
import { isFinished } from "../../factory/queue/state.ts";
import { checkCount } from "../../plans/options.ts";
import { columns } from "../columns.ts";
import type { Invocation, Reply } from "../command.ts";
import { openQueue, type HostOptions } from "../open-factory.ts";
import { pauseLines, uninitialized } from "./queue-common.ts";

export default async function queueState(
  invocation: Invocation<HostOptions & { limit?: number; pool?: string }>,
): Promise<Reply> {
  const { limit = 32, pool } = invocation.options;
  checkCount("--limit", limit);
  const { state } = await (await openQueue(invocation, invocation.options)).ledger.read();
  if (!state) return uninitialized();

  const all = worksIn(state, pool);
  const works = [...all.filter((work) => !isFinished(work)), ...all.filter(isFinished).reverse()]
    .slice(0, limit)
    .map(reportOf);
  const omitted = all.length - works.length;
  const { epoch, policy, paused, archived } = state;
  const dispatches = [...state.dispatches.values()];
  return {
    json: { queue_state: "ready", policy_epoch: epoch, policy, paused, works, omitted, archived, dispatches },
    text: () =>
      [
        ...columns([
          ["WORK", "GRAPH", "NODE", "STATE", "RUN"],
          ...works.map((work) => [
            shortId(work.work_id),
            work.graph_id,
            work.node_key,
            work.reason ? `${work.state} (${work.reason})` : work.state,
            work.run_id ?? "",
          ]),
        ]),
        ...(omitted > 0 ? [`${omitted} more: raise --limit.`] : []),
        ...pauseLines(state),
      ].join("\n"),
  };
}
