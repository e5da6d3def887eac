import { existing } from "../../factory/find-work.ts";
import { describeOperation, eventsOfRun, outcomeOf } from "../../factory/queue/audit.ts";
import { readHistory } from "../../factory/queue/history.ts";
import { FactoryError } from "../../plans/errors.ts";
import { columns } from "../columns.ts";
import type { Invocation, Reply } from "../command.ts";
import { openQueue, type HostOptions } from "../open-factory.ts";

export default async function audit(invocation: Invocation<HostOptions>): Promise<Reply> {
  const [runId = ""] = invocation.args;
  const { host, ledger, settings } = await openQueue(invocation, invocation.options);
  existing(await ledger.read());
  const { commits } = await readHistory(host.store, settings.ledger?.branch);
  const events = eventsOfRun(commits, runId);
  if (events.length === 0) {
    throw new FactoryError(
      "unknown_run",
      `The ledger holds nothing of run ${runId}. Whatever its conclusion, it admitted, launched and delivered nothing.`,
      "`eslint-factory queue state` lists the latest worker runs.",
    );
  }

  const { totals, outputs } = outcomeOf(events);
  return {
    json: { run_id: runId, ...totals, outputs, events },
    text: () =>
      [
        `Run ${runId}: ${Object.entries(totals)
          .map(([name, total]) => `${total} ${name}`)
          .join(", ")}.`,
        ...columns(
          events.map(({ at, operation }) => [
            new Date(at).toISOString(),
            operation.kind,
            describeOperation(operation),
          ]),
        ),
      ].join("\n"),
  };
}
