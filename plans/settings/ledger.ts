import { Type, type Static } from "@sinclair/typebox";
import { closed } from "../schema.ts";

export const LedgerSettings = closed({
  branch: Type.Optional(
    Type.String({
      pattern: "^\\w[\\w-]*(/\\w[\\w-]*)*$",
      maxLength: 100,
      description: "The branch that holds the ledger. Default: work-queue.",
    }),
  ),
});
export type LedgerSettings = Static<typeof LedgerSettings>;
