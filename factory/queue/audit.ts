import { shortId } from "./ids.ts";
import type { Operation, QueueCommit } from "./records.ts";

export interface AuditEvent {
  at: number;
  /** The run that wrote it. */
  by: string;
  operation: Operation;
}

/** What the ledger holds about a run: all that it wrote, and the whole life of the dispatches that it sent or served. */
export function eventsOfRun(commits: readonly QueueCommit[], runId: string): AuditEvent[] {
  const events = commits.flatMap(({ at, actor, operations }) =>
    operations.map((operation) => ({ at, by: actor.run_id, operation })),
  );
  const dispatches = new Set<string>();
  const claims = new Map<string, string>();
  for (const { operation } of events) {
    if (operation.kind === "Claim") claims.set(operation.claim_id, operation.dispatch_id);
    if (operation.kind === "Dispatch" && (operation.run ?? operation.sender)?.run_id === runId) {
      dispatches.add(operation.dispatch_id);
    }
  }
  let previous = "";
  return events.filter(({ by, operation }) => {
    if ("dispatch_id" in operation) previous = operation.dispatch_id;
    else if ("claim_id" in operation) previous = claims.get(operation.claim_id) ?? "";
    // A Work that ends with its Claim does so in the very next operation.
    else if (operation.kind !== "WorkCancellation") previous = "";
    const concerned = dispatches.has(previous);
    if (operation.kind !== "ClaimCancellation") previous = "";
    return by === runId || concerned;
  });
}

export interface RunOutcome {
  totals: Record<string, number>;
  outputs: Extract<Operation, { kind: "Result" }>["evidence"]["outputs"];
}

/** How many Works and launches these events moved on, and what they delivered. */
export function outcomeOf(events: readonly AuditEvent[]): RunOutcome {
  const operations = events.map((event) => event.operation);
  const count = (wanted: Operation["kind"]): number =>
    operations.filter(({ kind }) => kind === wanted).length;
  const totals = {
    admitted: count("Work"),
    launched: operations.filter((one) => one.kind === "Dispatch" && one.state === "bound").length,
    verified: count("Result"),
    cancelled: count("ClaimCancellation"),
    delivery_failed: count("DeliveryFailure"),
    released: count("Release"),
  };
  return {
    totals,
    outputs: operations.flatMap((one) => (one.kind === "Result" ? one.evidence.outputs : [])),
  };
}

/** One line about an operation, without its kind. */
export function describeOperation(operation: Operation): string {
  const work = "work_id" in operation ? shortId(operation.work_id) : "";
  switch (operation.kind) {
    case "Policy":
      return operation.epoch;
    case "Control":
      return `${operation.control} = ${operation.value}`;
    case "Work":
      return `${work} ${operation.node_key} of ${operation.graph_id}`;
    case "Observation":
      return `${operation.resource} ${operation.condition}: ${operation.state}`;
    case "Claim":
      return `${work} in ${shortId(operation.dispatch_id)}`;
    case "Dispatch":
      return `${shortId(operation.dispatch_id)} ${operation.state} ${operation.evidence ?? operation.run?.run_id ?? ""}`;
    case "Completion":
      return `${work} ${operation.summary ?? ""}`;
    case "Takeover":
      return `${work} from run ${operation.from.run_id}`;
    case "Result":
      return `${work} ${operation.evidence.outputs.map(({ type, id }) => `${type} ${id}`).join(", ") || "no outputs"}`;
    case "DeliveryFailure":
      return `${work} written: ${operation.disposition}. ${operation.evidence}`;
    case "ClaimCancellation":
      return `${work} ${operation.reason}. ${operation.summary ?? ""}`;
    case "WorkCancellation":
      return `${work} ${operation.reason}`;
    case "Release":
      return `${shortId(operation.dispatch_id)} ${operation.evidence.kind}`;
    case "Checkpoint":
      return "";
  }
}
