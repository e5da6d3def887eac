import type { ClaimMember } from "../../plans/assignment.ts";
import type { OutputRef } from "../../plans/items.ts";
import type { UncheckedIntent } from "../../plans/staged.ts";

/** One Claim's staged outputs. */
export interface Delivery {
  profile: string;
  claim: ClaimMember;
  intents: UncheckedIntent[];
}

export type Readback =
  /** The whole contract stands. `skipped` says what was rightly left out, such as a duplicate. */
  | { kind: "verified"; outputs: OutputRef[]; skipped: string[] }
  /** The host answered, and only `delivered` of the writes are there. */
  | { kind: "missing"; delivered: number };

/** The one way in which anything a worker proposed gets written. A method throws when the host cannot be read. */
export interface DeliveryWriter {
  /** Why the delivery must not be delivered; empty if it may. Asked before Completion. */
  check(delivery: Delivery): Promise<string[]>;
  /** Reads first, then writes only what is missing. One process at a time may deliver a delivery. */
  deliver(delivery: Delivery): Promise<void>;
  /** Reads afresh, trusting nothing that `deliver` saw. */
  readBack(delivery: Delivery): Promise<Readback>;
}
