import { diskError } from "../checkout/disk.ts";
import type { Repository } from "../checkout/repository.ts";
import type { ClaimMember } from "../plans/assignment.ts";
import type { Briefing } from "../plans/briefing.ts";
import type { EffectContract } from "../plans/contract.ts";
import { describeError, FactoryError, isLasting } from "../plans/errors.ts";
import type { Intent } from "../plans/intents.ts";
import type { Json } from "../plans/schema.ts";
import type { Settings } from "../plans/settings/settings.ts";

export interface MissionContext extends Briefing {
  claim: ClaimMember;
  /** Stay within it: see `allowance`. It can be stricter than the declaration. */
  contract: EffectContract;
  /** The factory date, YYYY-MM-DD. Missions never read the clock. */
  date: string;
  settings: Settings;
  /** The commit being worked on. */
  commit: string;
  /** The user's own repository. Read its git objects; never its working tree, and never write to it. */
  source: Repository;
  /** This Claim's scratch copy of `commit`, with dependencies. Made on the first call, and free to edit. */
  checkout(): Promise<Repository>;
  /** A few words on what is happening now. */
  progress(message: string): void;
}

export type MissionOutcome = {
  /** One or two sentences for the person who ran the day. */
  summary: string;
  /** How things stand at `commit`, whether or not the run wrote anything. Graders and the report read it. */
  evidence?: Json;
} & (
  | { kind: "completed"; intents: Intent[] }
  | { kind: "nothing_to_do" }
  /** `reason` is snake_case. A lasting failure, such as a broken config, is not retried today. */
  | { kind: "failed"; reason: string; lasting: boolean }
);

/** One worker's job for one Claim. It writes nowhere but its scratch copy and the cache. */
export type Mission = (context: MissionContext) => Promise<MissionOutcome>;

export function failure(thrown: unknown): MissionOutcome & { kind: "failed" } {
  const error = diskError(thrown) ?? thrown;
  const code = error instanceof FactoryError ? error.code : "worker_failed";
  return { kind: "failed", reason: code, lasting: isLasting({ code }), summary: describeError(error) };
}
