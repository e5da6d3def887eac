import { Type, type Static } from "@sinclair/typebox";
import { EffectContract } from "./contract.ts";
import { FactoryError } from "./errors.ts";
import { RepositoryIdentity } from "./repository.ts";
import { closed, matches, schemaProblems, type Json } from "./schema.ts";

const id = Type.String({ minLength: 1, maxLength: 256 });

/** The fields of a Work's payload that the factory reads. A producer may add others. */
export const Payload = Type.Object({
  plan: Type.Optional(Type.String()),
  factory_date: Type.Optional(Type.String({ pattern: "^\\d{4}-\\d{2}-\\d{2}$" })),
  factory_profile: Type.Optional(Type.String()),
  resource_scope: Type.Optional(
    closed({ version: Type.Literal(1), resources: Type.Array(RepositoryIdentity) }),
  ),
  effect_contract: Type.Optional(EffectContract),
  /** For the factory's own repository. Absent means review. */
  factory_mode: Type.Optional(Type.Literal("live")),
  /** For a fleet's target: an Envelope, which the worker and delivery each check. */
  control: Type.Optional(Type.Unknown()),
});
export type Payload = Static<typeof Payload>;

/** A Work as a producer submits it. */
export const WorkNode = closed({
  graph_id: id,
  node_key: id,
  worker_profile: id,
  payload: Payload,
  pool: Type.Optional(id),
  priority: Type.Optional(Type.Integer({ minimum: 1, maximum: 5 })),
  fairness_key: Type.Optional(Type.String({ maxLength: 256 })),
  depends_on: Type.Optional(
    Type.Array(
      Type.Union([
        closed({ kind: Type.Literal("work"), work_id: id }),
        closed({
          kind: Type.Literal("issue"),
          number: Type.Integer({ minimum: 1 }),
          condition: Type.Union([Type.Literal("completed"), Type.Literal("closed")]),
        }),
        closed({
          kind: Type.Literal("pull_request"),
          number: Type.Integer({ minimum: 1 }),
          condition: Type.Literal("merged"),
        }),
      ]),
      { maxItems: 64 },
    ),
  ),
});
export type WorkNode = Static<typeof WorkNode>;

export const ClaimMember = closed({
  handle: id,
  claim_id: id,
  work_id: id,
  work: Payload,
  result_refs: Type.Array(Type.Unsafe<Json>({ type: "object" })),
});
export type ClaimMember = Static<typeof ClaimMember>;

export const Assignment = closed({
  version: Type.Literal(3),
  dispatch_id: id,
  request_id: id,
  commit_id: id,
  policy_epoch: id,
  pool: id,
  worker_profile: id,
  claims: Type.Array(ClaimMember, { minItems: 1, maxItems: 16 }),
});
export type Assignment = Static<typeof Assignment>;

export function invalidAssignment(why: string): FactoryError {
  return new FactoryError(
    "invalid_assignment",
    `The work_queue_assignment is not valid: ${why}.`,
    "Only the dispatcher can start a worker: use `eslint-factory run` or `eslint-factory launch`.",
  );
}

/** Checks an assignment's shape. Only the ledger can say whether it was really granted. */
export function checkAssignment(value: unknown): Assignment {
  if (!matches(Assignment, value)) throw invalidAssignment(schemaProblems(Assignment, value).join("; "));
  for (const field of ["handle", "claim_id", "work_id"] as const) {
    if (new Set(value.claims.map((claim) => claim[field])).size < value.claims.length) {
      throw invalidAssignment(`two claims share a ${field}`);
    }
  }
  return value;
}

/** The member that an intent belongs to. Only an assignment that began with one Claim may omit the handle. */
export function memberFor(assignment: Assignment, handle: string | undefined): ClaimMember | undefined {
  if (handle === undefined) return assignment.claims.length === 1 ? assignment.claims[0] : undefined;
  return assignment.claims.find((claim) => claim.handle === handle);
}
