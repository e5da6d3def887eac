import { existing } from "../../factory/find-work.ts";
import { describeOperation, eventsOfRun } from "../../factory/queue/audit.ts";
import { readHistory } from "../../factory/queue/history.ts";
import type { Operation } from "../../factory/queue/records.ts";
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

  const operations = events.map((event) => event.operation);
  const count = (test: (operation: Operation) => boolean): number => operations.filter(test).length;
  const totals = {
    admitted: count(({ kind }) => kind === "Work"),
    launched: count((operation) => operation.kind === "Dispatch" && operation.state === "bound"),
    verified: count(({ kind }) => kind === "Result"),
    cancelled: count(({ kind }) => kind === "ClaimCancellation"),
    delivery_failed: count(({ kind }) => kind === "DeliveryFailure"),
    released: count(({ kind }) => kind === "Release"),
  };
  const outputs = operations.flatMap((operation) =>
    operation.kind === "Result" ? operation.evidence.outputs : [],
  );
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
