import type { Definition } from "../contract.ts";
import type { HashedPath } from "./hashed-path.ts";

/** All that makes one frozen script differ from another. */
export interface Terms {
  /** The profile. */
  worker: string;
  maturationDays: number;
  /** `localStore` is where the adopter's local ledger is. */
  ledger: { branch?: string; localStore?: HashedPath };
  definition: Definition;
}
