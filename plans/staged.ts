import { Type, type Static } from "@sinclair/typebox";
import { closed, oneOf, type Json } from "./schema.ts";

const handle = Type.Optional(Type.String({ description: "Required unless the assignment had one Claim." }));

export const Finish = closed({
  claim_handle: handle,
  outcome: oneOf(["completed", "cancelled"]),
  /** Why it was cancelled. `nothing_to_do` ends the Work; another reason is retried unless it is `lasting`. */
  reason: Type.Optional(Type.String({ pattern: "^[a-z_]{1,64}$" })),
  /** Trying again today would fail the same way, so the Work ends. */
  lasting: Type.Optional(Type.Boolean()),
  /** One or two sentences for the person who ran the day. */
  summary: Type.Optional(Type.String({ maxLength: 2000 })),
  /** What the run observed, kept in the ledger's history for the graders. */
  evidence: Type.Optional(Type.Unsafe<Json>({})),
});
export type Finish = Static<typeof Finish>;

/** All that a worker run hands back. It is untrusted: only its outline is known until delivery checks it. */
export const StagedRun = closed({
  dispatch_id: Type.String(),
  intents: Type.Array(Type.Object({ type: Type.String(), claim_handle: handle }), { maxItems: 1024 }),
  finishes: Type.Array(Finish, { maxItems: 64 }),
});
export type StagedRun = Static<typeof StagedRun>;

/** One Claim's intent, with its `claim_handle` resolved and removed. */
export type UncheckedIntent = { type: string };

export const NOTHING_TO_DO = "nothing_to_do";
