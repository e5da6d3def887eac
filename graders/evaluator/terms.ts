import type { Definition } from "../contract.ts";

/** All that makes one frozen script differ from another. */
export interface Terms {
  /** The profile. */
  worker: string;
  maturationDays: number;
  /** `localStore` is where the adopter's local ledger is, relative to the home folder if it lies within. */
  ledger: { branch?: string; localStore?: string };
  definition: Definition;
}
