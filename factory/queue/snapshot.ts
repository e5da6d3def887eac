import { Type, type Static } from "@sinclair/typebox";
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

const count = Type.Integer({ minimum: 0 });

const Claim = record({
  claim_id: id,
  dispatch_id: id,
  handle: id,
  /** Set once its dispatch is bound. */
  run_id: Type.Optional(id),
  /** Why it was cancelled, if it was. */
  cancelled: Type.Optional(text),
  summary: Type.Optional(text),
});
export type Claim = Static<typeof Claim>;

const WorkStatus = Type.Union([
  record({ state: Type.Literal("available"), not_before: time }),
  record({ state: Type.Literal("claimed") }),
  /** Only `deliverer` may write this Work's outputs. */
  record({ state: Type.Literal("completed"), completion_id: id, deliverer: RunRef }),
  record({ state: Type.Literal("verified"), completion_id: id, descriptor: Descriptor, receipt: Receipt }),
  record({ state: Type.Literal("cancelled"), reason: text }),
  record({ state: Type.Literal("delivery_failed"), reason: text, disposition, detail: text }),
]);
export type WorkStatus = Static<typeof WorkStatus>;

/** The last of `claims` owns the Work while it is claimed, and is the one that ended it afterwards. */
export const Work = record({ ...admittedWork, claims: Type.Array(Claim), status: WorkStatus });
export type Work = Static<typeof Work>;

const Launch = Type.Union([
  record({ state: Type.Literal("reserved") }),
  record({
    state: literals("started", "uncertain", "unresolved", "rejected"),
    sender: RunRef,
    since: time,
    /** The run that the host named, before it could be verified. */
    reported_run: Type.Optional(id),
    evidence: Type.Optional(text),
  }),
  record({ state: Type.Literal("bound"), run: RunRef }),
]);
export type Launch = Static<typeof Launch>;

/** A reservation of one worker run. Its Release removes it from the state. */
const Dispatch = record({
  dispatch_id: id,
  request_id: id,
  commit_id: id,
  pool: id,
  worker_profile: id,
  members: Type.Array(record({ handle: id, claim_id: id, work_id: id })),
  launch: Launch,
});
export type Dispatch = Static<typeof Dispatch>;

/** Passes are decimal strings, because the least common multiple of many weights outgrows a safe integer. */
const pass = Type.String({ pattern: "^\\d+$" });
const StrideState = record({ clock: pass, passes: Type.Array(Type.Tuple([text, pass])) });
export type StrideState = Static<typeof StrideState>;

const AcceptedRequest = record({ fingerprint: id, commit_id: id });
export type AcceptedRequest = Static<typeof AcceptedRequest>;

/** The state as plain JSON: what a Checkpoint holds, and what an agent is shown. */
export const Snapshot = record({
  head: id,
  epoch: id,
  policy: Policy,
  /** The reason for each pause that is in force. */
  paused: record({ admission_paused: Type.Optional(text), grants_paused: Type.Optional(text) }),
  works: Type.Array(Work),
  dispatches: Type.Array(Dispatch),
  observations: Type.Array(Observation),
  /** The scheduler's state for each pool and priority. */
  wheels: Type.Array(Type.Tuple([text, StrideState])),
  requests: Type.Array(Type.Tuple([id, AcceptedRequest])),
  archived: record({ verified: count, cancelled: count, delivery_failed: count }),
});
export type Snapshot = Static<typeof Snapshot>;
