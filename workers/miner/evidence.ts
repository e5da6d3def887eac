import { Type, type Static } from "@sinclair/typebox";
import { oneOf } from "../../plans/schema.ts";

export const MinerEvidence = Type.Object({
  commit: Type.String(),
  /** The rule that this run proposed, under its pull request's key. */
  proposed: Type.Array(Type.Object({ key: Type.String(), rule: Type.String() })),
  /** Every rule proposed earlier. `enabled` is what the repository's ESLint says; null when it could not say. */
  rules: Type.Array(
    Type.Object({
      key: Type.String(),
      rule: Type.String(),
      fate: oneOf(["open", "merged", "rejected"]),
      enabled: Type.Union([Type.Boolean(), Type.Null()]),
    }),
  ),
});
export type MinerEvidence = Static<typeof MinerEvidence>;
