import { namedWork, worksIn } from "../../factory/find-work.ts";
import { explainWork } from "../../factory/queue/explain.ts";
import { shortId } from "../../factory/queue/ids.ts";
import { isFinished, openWorks } from "../../factory/queue/state.ts";
import { plural } from "../../prompts/markdown.ts";
import type { Invocation, Reply } from "../command.ts";
import { openQueue, type HostOptions } from "../open-factory.ts";
import { pauseLines, uninitialized } from "./queue-common.ts";

export default async function queueExplain(
  invocation: Invocation<HostOptions & { pool?: string }>,
): Promise<Reply> {
  const [name] = invocation.args;
  const { host, ledger } = await openQueue(invocation, invocation.options);
  const view = await ledger.read();
  const { state } = view;
  if (!state) return uninitialized();

  const chosen =
    name === undefined
      ? worksIn(state, invocation.options.pool).filter((work) => !isFinished(work))
      : [await namedWork(view, name)];
  const works = chosen.map((work) => ({
    work_id: work.work_id,
    graph_id: work.graph_id,
    node_key: work.node_key,
    state: work.status.state,
    ...explainWork(state, work, host.clock.now()),
  }));
  const idle = [...state.dispatches.values()].filter(
    (dispatch) => openWorks(state, dispatch).length === 0,
  ).length;
  return {
    json: { queue_state: "ready", paused: state.paused, works, awaiting_release: idle },
    text: () =>
      [
        ...works.map(({ work_id, node_key, graph_id, state, why, unblock }) =>
          [`${shortId(work_id)} ${node_key} of ${graph_id}: ${state}`, why, unblock ?? []]
            .flat()
            .join("\n  "),
        ),
        ...(works.length === 0 ? ["Every Work is finished."] : []),
        ...(idle > 0
          ? [`${plural(idle, "run")} with no open Claim: the dispatcher releases each once it has ended.`]
          : []),
        ...pauseLines(state),
      ].join("\n"),
  };
}
