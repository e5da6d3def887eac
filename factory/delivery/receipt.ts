import { sha256 } from "../../plans/hash.ts";

/** What an item carries once a Claim's write of this index has been made to it. */
export const receiptOf = (claimId: string, index: number): string =>
  sha256(`${claimId}\n${index}`).slice(0, 16);
