import { readSegments } from "../../factory/queue/history.ts";
import type { Invocation, Reply } from "../command.ts";
import { openQueue, type HostOptions } from "../open-factory.ts";

export default async function queueLog(invocation: Invocation<HostOptions>): Promise<Reply> {
  const { host, ledger, settings } = await openQueue(invocation, invocation.options);
  // Refuses a ledger that is not ours or not whole.
  await ledger.read();
  const segments = await readSegments(host.store, settings.ledger?.branch);
  const lines = segments.flatMap(({ text }) => text.split("\n").slice(0, -1));
  return {
    json: invocation.json && lines.map((line): unknown => JSON.parse(line)),
    text: () => lines.join("\n"),
  };
}
