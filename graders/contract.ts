import { Type, type Static, type TObject } from "@sinclair/typebox";
import { oneOf } from "../plans/schema.ts";

// The operational-value contract, schema 4. Any evaluator that keeps it can be registered, not only ours.

const text = Type.String({ pattern: "\\S" });
const timestamp = Type.String({ pattern: "^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{3})?Z$" });
const repository = Type.String({ pattern: "^[^/\\s]+/[^/\\s]+$" });
const share = Type.Number({ minimum: 0, maximum: 1 });
const shareOrNull = Type.Union([share, Type.Null()]);
const direction = Type.Literal("higher_is_better");
const anyObject = Type.Record(Type.String(), Type.Unknown());

const Source = Type.Object({ repository: text, kind: text, ref: text });
export type Source = Static<typeof Source>;

const Baseline = Type.Union([
  Type.Object({
    mode: Type.Literal("attainment-only"),
    value: Type.Null(),
    evidenceCutoff: Type.Null(),
    provenance: Type.Optional(Type.Array(Source)),
  }),
  Type.Object({
    mode: Type.Literal("baseline-comparable"),
    value: share,
    evidenceCutoff: timestamp,
    provenance: Type.Array(Source, { minItems: 1 }),
  }),
]);
export type Baseline = Static<typeof Baseline>;

/** What `--definition` prints. */
export const Definition = Type.Object({
  schemaVersion: Type.Literal(4),
  grader: Type.Literal("operational-value"),
  repository,
  workflowName: text,
  sourcePath: Type.String({ pattern: "^\\.github/workflows/[^/]+\\.md$" }),
  adoption: Type.Object({ commit: Type.String({ pattern: "^[0-9a-f]{40,64}$" }), adoptedAt: timestamp }),
  operationalValue: text,
  evidence: Type.Object({
    opportunity: text,
    assignment: text,
    accepted: text,
    collection: text,
    maturation: text,
    zeroRule: text,
    missingRule: text,
    repositories: Type.Array(repository, { minItems: 1 }),
  }),
  primaryMetric: Type.Object({ id: text, formula: text, direction }),
  diagnosticMetrics: Type.Optional(
    Type.Array(
      Type.Object({ id: text, name: text, formula: text, direction, aggregation: oneOf(["latest", "mean"]) }),
    ),
  ),
  baseline: Baseline,
  validationExamples: Type.Object({
    targetAttained: Type.Unknown(),
    targetMissed: Type.Unknown(),
    missing: Type.Unknown(),
    malformed: Type.Unknown(),
  }),
  /** Our addition: the evaluator also takes `--grade-runs`, an array of requests for an array of grades. */
  gradesInBulk: Type.Optional(Type.Boolean()),
});
export type Definition = Static<typeof Definition>;

const runFacts = {
  attempt: Type.Integer({ minimum: 1 }),
  repository: Type.String(),
  workflow: Type.String(),
  ref: Type.String(),
  sha: Type.String(),
  eventName: Type.String(),
  createdAt: Type.Union([Type.String(), Type.Null()]),
};
export type GradedRun = { id: string } & Static<TObject<typeof runFacts>>;

/** What `--grade-run` reads. */
export interface GradeRequest {
  schemaVersion: 1;
  run: GradedRun;
  evidenceAt: string;
  case: Record<string, unknown> | null;
  event: unknown;
  /** Where the ledger is. Our own commands set this, so that the evaluator need not fetch it. */
  config?: { ledger?: { gitDir: string; branch?: string } };
}

const observed = {
  opportunityKey: text,
  case: anyObject,
  maturesAt: timestamp,
  evidenceCutoff: timestamp,
  provenance: Type.Array(Source),
};
const remarks = { diagnostics: Type.Optional(anyObject), message: Type.Optional(Type.String()) };

/** What `--grade-run` prints. */
export const Grade = Type.Object({ value: shareOrNull, ...observed, ...remarks });
export type Grade = Static<typeof Grade>;

const Observation = Type.Object({
  subject: Type.Object({ type: Type.Literal("workflow-run"), runId: Type.String(), ...runFacts }),
  ...observed,
  evidenceAt: timestamp,
  mature: Type.Boolean(),
});

export const GraderResult = Type.Object({
  id: Type.Literal("operational-value"),
  source: Type.Literal("operational-value"),
  name: Type.String(),
  value: shareOrNull,
  unit: Type.String(),
  passed: Type.Union([Type.Boolean(), Type.Null()]),
  status: oneOf(["pass", "fail", "unavailable", "error"]),
  implementation: Type.Object({ id: text, version: Type.Integer(), digest: text }),
  observation: Type.Optional(Observation),
  baselineValue: Type.Optional(shareOrNull),
  deltaFromBaseline: Type.Optional(Type.Union([Type.Number(), Type.Null()])),
  ...remarks,
  error: Type.Optional(Type.String()),
});
export type GraderResult = Static<typeof GraderResult>;

/** A result that is not an error. */
export type Observed = GraderResult & { observation: Static<typeof Observation> };
