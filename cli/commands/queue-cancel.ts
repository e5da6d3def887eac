import { cancelByOperator } from "../../factory/dispatch/operator.ts";
import { namedWork } from "../../factory/find-work.ts";
import { reportOf } from "../../factory/queue/archive.ts";
import { shortId } from "../../factory/queue/ids.ts";
import { FactoryError } from "../../plans/errors.ts";
import { shorten } from "../../prompts/markdown.ts";
import type { Invocation, Reply } from "../command.ts";
import { openQueue, type HostOptions } from "../open-factory.ts";

export default async function queueCancel(
  invocation: Invocation<HostOptions & { reason?: string }>,
): Promise<Reply> {
  const queue = await openQueue(invocation, invocation.options);
  const named = await namedWork(await queue.ledger.read(), invocation.args[0] ?? "");
  const reason = shorten(invocation.options.reason || "cancelled_by_operator", 500);
  const work = reportOf(await cancelByOperator(queue, named, reason));
  const title = `Work ${shortId(work.work_id)} (${work.node_key} of ${work.graph_id})`;
  if (work.state !== "cancelled") {
    throw new FactoryError(
      "too_late",
      `${title} is already ${work.state}, so its outputs may exist.`,
      "Close or dismiss those that you do not want.",
    );
  }
  return { json: work, text: () => `${title} is cancelled: ${work.reason}.` };
}
