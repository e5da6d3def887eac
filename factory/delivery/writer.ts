import type { RefChange } from "../../checkout/store/write.ts";
import type { ClaimMember } from "../../plans/assignment.ts";
import type { OutputRef } from "../../plans/items.ts";
import type { UncheckedIntent } from "../../plans/staged.ts";

/** The intents that a worker staged for one Claim. */
export interface Delivery {
  profile: string;
  claim: ClaimMember;
  intents: UncheckedIntent[];
}

export type Readback =
  /** Every intent is accounted for. `skipped` explains those that needed no write, such as a duplicate. */
  | {
      kind: "verified";
      outputs: OutputRef[];
      skipped: string[];
      /** What must be written with the Result, since it is kept beside the ledger. */
      refs?: RefChange[];
    }
  /** The host answered, and only `delivered` of the writes are there. */
  | { kind: "missing"; delivered: number };

/** The only code that turns intents into items. Each method throws if the host cannot be read. */
export interface DeliveryWriter {
  /** Why the intents must not be written; empty if they may. It is called before Completion. */
  check(delivery: Delivery): Promise<string[]>;
  /** Reads first, then writes only what is missing. Only one process at a time may call it for a Claim. */
  deliver(delivery: Delivery): Promise<void>;
  /** Reads afresh, trusting nothing that `deliver` saw. */
  readBack(delivery: Delivery): Promise<Readback>;
}
