import {
  Type,
  type Static,
  type TLiteral,
  type TObject,
  type TProperties,
  type TUnion,
} from "@sinclair/typebox";
import type { Payload } from "../../plans/assignment.ts";

// The schemas that ledger lines and checkpoints share. They are checked on every read,
// by TypeBox alone: loading and compiling Ajv would take longer than the whole of `queue state`.

export function record<Properties extends TProperties>(properties: Properties): TObject<Properties> {
  return Type.Object(properties, { additionalProperties: false });
}

export function literals<const Value extends string>(...values: Value[]): TUnion<TLiteral<Value>[]> {
  return Type.Union(values.map((value) => Type.Literal(value))) as TUnion<TLiteral<Value>[]>;
}

export const id = Type.String({ minLength: 1, maxLength: 512 });
export const text = Type.String();
export const time = Type.Integer({ minimum: 0 });
export const positive = Type.Integer({ minimum: 1 });

export const RunRef = record({ run_id: id, run_attempt: positive });
export type RunRef = Static<typeof RunRef>;

export const ProfilePolicy = record({
  workflow: id,
  ref: id,
  max_claims: Type.Integer({ minimum: 1, maximum: 16 }),
});
export type ProfilePolicy = Static<typeof ProfilePolicy>;

export const Pool = record({
  concurrency: positive,
  retry: record({ max_attempts: positive, backoff_seconds: positive }),
  per_account_limit: Type.Optional(positive),
  profiles: Type.Record(text, ProfilePolicy),
});
export type Pool = Static<typeof Pool>;

export const Policy = record({
  mode: literals("weighted-priority", "strict-priority"),
  class_weights: Type.Array(positive, { minItems: 5, maxItems: 5 }),
  accounting_weights: Type.Record(text, positive),
  pending_limit: positive,
  pools: Type.Record(text, Pool),
});
export type Policy = Static<typeof Policy>;

const ResourceEdge = Type.Union([
  record({ kind: Type.Literal("issue"), number: positive, condition: literals("completed", "closed") }),
  record({ kind: Type.Literal("pull_request"), number: positive, condition: Type.Literal("merged") }),
]);
export type ResourceEdge = Static<typeof ResourceEdge>;

export const Descriptor = record({
  /** As many of the outputs as fit in the descriptor's limit. */
  outputs: Type.Array(record({ type: text, id: text })),
  count: Type.Integer({ minimum: 0 }),
});
export type Descriptor = Static<typeof Descriptor>;

export const ResultRef = record({ work_id: id, completion_id: id, descriptor: Descriptor });
export type ResultRef = Static<typeof ResultRef>;

/** What readback found. */
export const Receipt = record({
  run_id: id,
  outputs: Type.Array(record({ id: text, type: text, title: text, location: text })),
  skipped: Type.Array(text),
});
export type Receipt = Static<typeof Receipt>;

/** What a producer decides about a Work. It never changes after admission. */
export const WorkDefinition = record({
  work_id: id,
  graph_id: id,
  node_key: id,
  pool: id,
  priority: Type.Integer({ minimum: 1, maximum: 5 }),
  fairness_key: text,
  worker_profile: id,
  payload: Type.Unsafe<Payload>(Type.Object({})),
  depends_on: Type.Array(Type.Union([record({ kind: Type.Literal("work"), work_id: id }), ResourceEdge]), {
    maxItems: 64,
  }),
});
export type WorkDefinition = Static<typeof WorkDefinition>;

export const admittedWork = {
  ...WorkDefinition.properties,
  enqueued: time,
  /** The Results of predecessors that a checkpoint had already archived. */
  archived_results: Type.Optional(Type.Array(ResultRef)),
};

export const Observation = record({
  observation_id: id,
  /** Such as `issue:12`. */
  resource: id,
  condition: literals("completed", "closed", "merged"),
  state: literals("ready", "waiting", "failed", "unknown"),
  observed_at: time,
});
export type Observation = Static<typeof Observation>;

export const disposition = literals("none", "partial", "unknown");
