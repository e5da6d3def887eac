import { Type, type Static, type TLiteral, type TObject, type TProperties } from "@sinclair/typebox";
import {
  admittedWork,
  Descriptor,
  disposition,
  id,
  literals,
  Observation,
  Policy,
  Receipt,
  record,
  RunRef,
  text,
  time,
} from "./fields.ts";
import { LEDGER_VERSION, queueLimits } from "./format.ts";
import { Snapshot } from "./snapshot.ts";

function operation<const Kind extends string, Properties extends TProperties>(
  kind: Kind,
  properties: Properties,
): TObject<{ kind: TLiteral<Kind> } & Properties> {
  return record({ kind: Type.Literal(kind), ...properties });
}

const claim = { work_id: id, claim_id: id };
const summary = Type.Optional(text);

export const operationSchemas = {
  Policy: operation("Policy", { epoch: id, policy: Policy }),
  Control: operation("Control", {
    control: literals("admission_paused", "grants_paused"),
    value: Type.Boolean(),
    reason: text,
  }),
  Work: operation("Work", admittedWork),
  Observation: operation("Observation", Observation.properties),
  Claim: operation("Claim", { ...claim, dispatch_id: id, handle: id, observations: Type.Array(id) }),
  Dispatch: operation("Dispatch", {
    dispatch_id: id,
    state: literals("started", "bound", "rejected", "uncertain", "unresolved"),
    sender: Type.Optional(RunRef),
    run: Type.Optional(RunRef),
    evidence: Type.Optional(text),
  }),
  Completion: operation("Completion", {
    ...claim,
    dispatch_id: id,
    claim_handle: id,
    run_id: id,
    run_attempt: Type.Literal(1),
    summary,
  }),
  /** The commit's actor takes over an unfinished delivery from a run that has ended. */
  Takeover: operation("Takeover", { ...claim, from: RunRef }),
  Result: operation("Result", { ...claim, completion_id: id, descriptor: Descriptor, evidence: Receipt }),
  DeliveryFailure: operation("DeliveryFailure", {
    ...claim,
    completion_id: id,
    reason: id,
    disposition,
    evidence: text,
  }),
  ClaimCancellation: operation("ClaimCancellation", {
    ...claim,
    reason: id,
    retry_not_before: time,
    summary,
  }),
  WorkCancellation: operation("WorkCancellation", { work_id: id, reason: id }),
  Release: operation("Release", {
    dispatch_id: id,
    evidence: Type.Union([
      record({ kind: Type.Literal("run_ended"), run_id: id, conclusion: text }),
      record({ kind: literals("not_launched", "withdrawn") }),
    ]),
  }),
  Checkpoint: operation("Checkpoint", { state: Snapshot }),
};

export type OperationKind = keyof typeof operationSchemas;
export type OperationOf<Kind extends OperationKind> = Static<(typeof operationSchemas)[Kind]>;
export type Operation = { [Kind in OperationKind]: OperationOf<Kind> }[OperationKind];

const Actor = record({
  role: literals("administrator", "producer", "dispatcher", "worker", "reconciler"),
  principal: text,
  repository: id,
  workflow: text,
  ...RunRef.properties,
});
export type Actor = Static<typeof Actor>;
export type Role = Actor["role"];

/** One line of the ledger. Each operation is then checked against the schema of its kind. */
export const QueueCommit = record({
  version: Type.Literal(LEDGER_VERSION),
  id,
  previous: Type.Union([id, Type.Null()]),
  request: record({ id, kind: id, fingerprint: id }),
  actor: Actor,
  policy_epoch: id,
  at: time,
  operations: Type.Array(Type.Unsafe<Operation>(Type.Object({ kind: text })), {
    minItems: 1,
    maxItems: queueLimits.operationsPerCommit,
  }),
});
export type QueueCommit = Static<typeof QueueCommit>;
